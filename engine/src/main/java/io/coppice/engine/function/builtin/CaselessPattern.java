package io.coppice.engine.function.builtin;

import io.coppice.engine.like.LikePattern;
import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A compiled ILIKE pattern. Most texts do not match, and that shows in their raw bytes: they lack the pattern's longest
/// literal in any case. Only the others are brought to lower case.
final class CaselessPattern {
    /// No letter beyond this has cases.
    private static final int CASED_LIMIT = 0x20000;

    /// For each lower-case letter, the others that become it.
    private static final Map<Integer, List<Integer>> OTHER_CASES = otherCases();

    private final LikePattern lowered;

    /// The literal with the bits set in which its cases differ, and those bits.
    private final byte[] literal;

    private final byte[] caseBits;

    /// Each repeats the first byte of a case that has another length, as the Kelvin sign has for `k`.
    private final long[] oddLeads;

    /// The last byte of the first character, which says more than its first.
    private final int probe;

    CaselessPattern(Bytes pattern) {
        lowered = new LikePattern(CaseMapping.LOWER.apply(pattern));
        Bytes longest = lowered.longestLiteral();
        literal = longest.toArray();
        caseBits = new byte[literal.length];
        List<Byte> leads = new ArrayList<>();
        int at = 0;
        int firstLength = 0;
        for (int character : longest.toString().codePoints().toArray()) {
            byte[] lower = encode(character);
            for (int other : OTHER_CASES.getOrDefault(character, List.of())) {
                byte[] form = encode(other);
                for (int i = 0; form.length == lower.length && i < form.length; i++) {
                    caseBits[at + i] = (byte) (caseBits[at + i] | (form[i] ^ lower[i]));
                }
                if (form.length != lower.length) {
                    leads.add(form[0]);
                }
            }
            firstLength = at == 0 ? lower.length : firstLength;
            at += lower.length;
        }
        for (int i = 0; i < literal.length; i++) {
            literal[i] |= caseBits[i];
        }
        oddLeads = leads.stream().distinct().mapToLong(ByteWords::repeat).toArray();
        probe = firstLength - 1;
    }

    boolean matches(Bytes text) {
        if (literal.length > 0
                && !mayHaveLiteral(text.array(), text.start(), text.end())
                && !hasOddLead(text)) {
            return false;
        }
        Bytes folded = CaseMapping.LOWER.apply(text);
        return lowered.matches(folded.array(), folded.start(), folded.end());
    }

    private boolean mayHaveLiteral(byte[] array, int start, int end) {
        int last = literal.length - 1;
        long firstBits = ByteWords.repeat(caseBits[probe]);
        long firsts = ByteWords.repeat(literal[probe]);
        long lastBits = ByteWords.repeat(caseBits[last]);
        long lasts = ByteWords.repeat(literal[last]);
        int at = start;
        for (; at + last < end && at + last + Long.BYTES <= array.length; at += Long.BYTES) {
            long differences =
                    ((ByteWords.at(array, at + probe) | firstBits) ^ firsts)
                            | ((ByteWords.at(array, at + last) | lastBits) ^ lasts);
            for (long hits = ByteWords.zeros(differences); hits != 0; hits &= hits - 1) {
                int candidate = at + ByteWords.first(hits);
                if (candidate + last < end && mayLieAt(array, candidate)) {
                    return true;
                }
            }
        }
        for (; at + last < end; at++) {
            if (mayLieAt(array, at)) {
                return true;
            }
        }
        return false;
    }

    private boolean mayLieAt(byte[] array, int start) {
        int same = 0;
        while (same < literal.length && (array[start + same] | caseBits[same]) == literal[same]) {
            same++;
        }
        return same == literal.length;
    }

    private boolean hasOddLead(Bytes text) {
        long found = 0;
        for (long leads : oddLeads) {
            int at = text.start();
            for (; at + Long.BYTES <= text.end(); at += Long.BYTES) {
                found |= ByteWords.zeros(ByteWords.at(text.array(), at) ^ leads);
            }
            found |= ByteWords.zeros(ByteWords.head(text.array(), at, text.end() - at) ^ leads);
        }
        return found != 0;
    }

    private static byte[] encode(int character) {
        return Bytes.of(Character.toString(character)).array();
    }

    private static Map<Integer, List<Integer>> otherCases() {
        Map<Integer, List<Integer>> others = new HashMap<>();
        for (int character = 0; character < CASED_LIMIT; character++) {
            int lower = Character.toLowerCase(character);
            if (lower != character) {
                others.computeIfAbsent(lower, _ -> new ArrayList<>()).add(character);
            }
        }
        return others;
    }
}
