package io.coppice.engine.function.builtin;

import com.ibm.icu.lang.UCharacter;
import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import java.util.function.IntUnaryOperator;

/// Changes the case of UTF-8 text without decoding it.
final class CaseMapping {
    static final CaseMapping LOWER = new CaseMapping('A', Character::toLowerCase);
    static final CaseMapping FOLDED =
            new CaseMapping('A', character -> UCharacter.foldCase(character, true));
    static final CaseMapping UPPER = new CaseMapping('a', Character::toUpperCase);

    private static final int TWO_BYTE_LIMIT = 0x800;

    private final char first;
    private final IntUnaryOperator mapping;
    private final char[] table = new char[TWO_BYTE_LIMIT];

    /// @param first the first of the ASCII letters that change
    private CaseMapping(char first, IntUnaryOperator mapping) {
        this.first = first;
        this.mapping = mapping;
        for (int character = 0; character < table.length; character++) {
            table[character] = (char) mapping.applyAsInt(character);
        }
    }

    Bytes apply(Bytes text) {
        byte[] in = text.array();
        byte[] out = new byte[text.length()];
        int end = text.end();
        int shift = -text.start();
        for (int at = text.start(); at < end; ) {
            if (at + Long.BYTES <= end && (ByteWords.at(in, at) & ByteWords.ALL_MARKS) == 0) {
                ByteWords.put(out, at + shift, ofAscii(ByteWords.at(in, at)));
                at += Long.BYTES;
            } else if (in[at] >= 0) {
                out[at + shift] = (byte) table[in[at++]];
            } else {
                int length = mapSequence(in, at, end, out, at + shift);
                if (length == 0) {
                    return decoding(text);
                }
                at += length;
            }
        }
        return Bytes.of(out);
    }

    /// @return the bytes that it takes, or zero if that is not plain
    private int mapSequence(byte[] in, int at, int end, byte[] out, int to) {
        if ((in[at] & 0xE0) == 0xC0 && at + 1 < end) {
            int mapped = table[(in[at] & 0x1F) << 6 | (in[at + 1] & 0x3F)];
            out[to] = (byte) (0xC0 | mapped >> 6);
            out[to + 1] = (byte) (0x80 | (mapped & 0x3F));
            return mapped >= 0x80 && mapped < TWO_BYTE_LIMIT ? 2 : 0;
        }
        if ((in[at] & 0xF0) == 0xE0 && at + 2 < end) {
            int character = (in[at] & 0xF) << 12 | (in[at + 1] & 0x3F) << 6 | (in[at + 2] & 0x3F);
            System.arraycopy(in, at, out, to, 3);
            return mapping.applyAsInt(character) == character ? 3 : 0;
        }
        return 0;
    }

    private long ofAscii(long word) {
        long letters =
                (word + ByteWords.repeat(0x80 - first))
                        & ~(word + ByteWords.repeat(0x80 - first - 26));
        return word ^ (letters & ByteWords.ALL_MARKS) >>> 2;
    }

    private Bytes decoding(Bytes text) {
        String decoded = text.toString();
        StringBuilder mapped = new StringBuilder(decoded.length());
        for (int at = 0; at < decoded.length(); ) {
            int character = decoded.codePointAt(at);
            mapped.appendCodePoint(mapping.applyAsInt(character));
            at += Character.charCount(character);
        }
        return Bytes.of(mapped.toString());
    }
}
