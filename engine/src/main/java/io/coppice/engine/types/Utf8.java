package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.HexFormat;

/// Counts and checks characters in UTF-8 text without decoding it.
public final class Utf8 {
    private Utf8() {}

    public static boolean isContinuation(byte b) {
        return (b & 0xC0) == 0x80;
    }

    public static int characterCount(Bytes text) {
        byte[] array = text.array();
        int count = 0;
        int i = text.start();
        for (; i + Long.BYTES <= text.end(); i += Long.BYTES) {
            long word = ByteWords.at(array, i);
            count += Long.BYTES - Long.bitCount(word & ~(word << 1) & ByteWords.ALL_MARKS);
        }
        long rest = ByteWords.head(array, i, text.end() - i);
        return count + (text.end() - i) - Long.bitCount(rest & ~(rest << 1) & ByteWords.ALL_MARKS);
    }

    /// The index that lies `characters` after `from`, or `end` if the text is shorter.
    public static int advance(byte[] array, int from, int end, long characters) {
        if (characters >= end - from) {
            return end;
        }
        int index = from;
        for (long left = characters; left > 0 && index < end; left--) {
            do {
                index++;
            } while (index < end && isContinuation(array[index]));
        }
        return index;
    }

    /// Returns `text` if it is well formed and holds no zero byte.
    public static Bytes validate(Bytes text) {
        byte[] array = text.array();
        for (int i = text.start(); i < text.end(); ) {
            if (i + Long.BYTES <= text.end()) {
                long word = ByteWords.at(array, i);
                long marks = (word & ByteWords.ALL_MARKS) | ByteWords.zeros(word);
                i += ByteWords.first(marks);
                if (marks == 0) {
                    continue;
                }
            }
            while (i + 1 < text.end()
                    && array[i] >= (byte) 0xC2
                    && array[i] <= (byte) 0xDF
                    && isContinuation(array[i + 1])) {
                i += 2;
            }
            if (i < text.end()) {
                i += array[i] > 0 ? 1 : sequenceLength(array, i, text.end());
            }
        }
        return text;
    }

    private static int sequenceLength(byte[] array, int start, int end) {
        int ones = Integer.numberOfLeadingZeros(~array[start] << 24);
        int length = ones >= 2 && ones <= 4 ? ones : 1;
        boolean valid = length > 1 && start + length <= end;
        int codePoint = array[start] & (0x7F >> length);
        for (int i = start + 1; valid && i < start + length; i++) {
            valid = isContinuation(array[i]);
            codePoint = codePoint << 6 | (array[i] & 0x3F);
        }
        int smallest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
        boolean surrogate =
                codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
        if (!valid || codePoint < smallest || codePoint > Character.MAX_CODE_POINT || surrogate) {
            throw SqlError.of(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                    "invalid byte sequence for encoding \"UTF8\": %s",
                    HexFormat.ofDelimiter(" ")
                            .withPrefix("0x")
                            .formatHex(array, start, Math.min(end, start + length)));
        }
        return length;
    }
}
