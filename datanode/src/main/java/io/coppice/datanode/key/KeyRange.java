package io.coppice.datanode.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/// The keys from `low`, inclusive, to `high`, exclusive.
///
/// @param single whether `low` is a whole key, and the only one in the range
public record KeyRange(byte[] low, byte[] high, boolean single) {
    /// Every key starts with a byte below 3.
    public static final KeyRange ALL = new KeyRange(new byte[0], new byte[] {3}, false);

    public static KeyRange only(byte[] key) {
        return new KeyRange(key, after(key), true);
    }

    public static KeyRange startingWith(byte[] prefix) {
        return prefix.length == 0 ? ALL : new KeyRange(prefix, after(prefix), false);
    }

    /// The least byte string that is greater than all that start with `prefix`.
    public static byte[] after(byte[] prefix) {
        int last = prefix.length - 1;
        while (prefix[last] == (byte) 0xFF) {
            last--;
        }
        byte[] next = Arrays.copyOf(prefix, last + 1);
        next[last]++;
        return next;
    }

    /// The same keys as ranges that are in order, not empty, and do not overlap.
    public static List<KeyRange> disjoint(List<KeyRange> ranges) {
        List<KeyRange> sorted = new ArrayList<>(ranges);
        sorted.removeIf(range -> Arrays.compareUnsigned(range.low, range.high) >= 0);
        sorted.sort(Comparator.comparing(KeyRange::low, Arrays::compareUnsigned));
        List<KeyRange> merged = new ArrayList<>(sorted.size());
        for (KeyRange range : sorted) {
            if (merged.isEmpty() || Arrays.compareUnsigned(range.low, merged.getLast().high) > 0) {
                merged.add(range);
            } else if (Arrays.compareUnsigned(range.high, merged.getLast().high) > 0) {
                merged.add(new KeyRange(merged.removeLast().low, range.high, false));
            }
        }
        return merged;
    }

    public boolean contains(byte[] key) {
        return Arrays.compareUnsigned(low, key) <= 0 && Arrays.compareUnsigned(key, high) < 0;
    }
}
