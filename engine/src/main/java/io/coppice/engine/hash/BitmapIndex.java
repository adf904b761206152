package io.coppice.engine.hash;

import io.coppice.engine.vector.Rows;
import org.jspecify.annotations.Nullable;

/// Numbers one-word keys of a narrow range by their rank in a bitmap: a perfect hash of under two
/// bits for each possible key. Sorted probes walk it in order, and misses touch little memory.
public final class BitmapIndex implements KeyIndex {
    private static final long ALWAYS_BITS_PER_KEY = 64;
    private static final long CACHED_BITS_PER_KEY = 4096;
    private static final long CACHED_BITS = 1L << 26;

    /// If a batch's first rows have so few matches, a branch on the others is predicted well.
    private static final int TRIAL_ROWS = 256;

    private static final int FEW_MATCHES = 6;

    private final long min;
    private final long span;
    private final long[] bits;
    private final int[] ranks;
    private final int size;

    private BitmapIndex(long[] keys, int count, long min, long span) {
        this.min = min;
        this.span = span;
        bits = new long[(int) (span >>> 6) + 2];
        for (int i = 0; i < count; i++) {
            long offset = keys[i] - min;
            bits[(int) (offset >>> 6)] |= 1L << offset;
        }
        ranks = new int[bits.length];
        int rank = 0;
        for (int word = 0; word < bits.length; word++) {
            ranks[word] = rank;
            rank += Long.bitCount(bits[word]);
        }
        size = rank;
    }

    /// The index of these keys, or null if their range is too wide for their number.
    public static @Nullable BitmapIndex of(long[] keys, int count) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, keys[i]);
            max = Math.max(max, keys[i]);
        }
        long widest =
                Math.max(
                        count * ALWAYS_BITS_PER_KEY,
                        Math.min(Math.max(count, 256) * CACHED_BITS_PER_KEY, CACHED_BITS));
        return count > 0
                        && Long.compareUnsigned(max - min, Math.min(widest, Integer.MAX_VALUE - 1))
                                <= 0
                ? new BitmapIndex(keys, count, min, max - min)
                : null;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return (long) bits.length * (Long.BYTES + Integer.BYTES);
    }

    @Override
    public void find(long[][] words, int count, int[] numbers) {
        long[] keys = words[0];
        for (int row = 0; row < count; row++) {
            long offset = offsetOf(keys[row]);
            int word = (int) (offset >>> 6);
            long upToKey = bits[word] << ~offset;
            numbers[row] = (ranks[word] + Long.bitCount(upToKey) - 1) | ~(int) (upToKey >> 63);
        }
    }

    /// Writes the rows whose key is present into `out`, and counts them.
    public int select(long[] keys, int count, int[] out) {
        int kept = 0;
        // Apart, the first loop is vectorized, and the second stores only what it keeps.
        for (int row = 0; row < count; row++) {
            out[row] = (int) offsetOf(keys[row]);
        }
        for (int from = 0; from < count; from += Long.SIZE) {
            if (from == TRIAL_ROWS && kept <= FEW_MATCHES) {
                return selectFew(out, from, count, kept);
            }
            kept =
                    Rows.addMarked(
                            marksOf(out, from, Math.min(count, from + Long.SIZE)), from, out, kept);
        }
        return kept;
    }

    private int selectFew(int[] offsets, int from, int to, int before) {
        int kept = before;
        for (int row = from; row < to; row++) {
            int offset = offsets[row];
            if ((bits[offset >>> 6] >>> offset & 1) != 0) {
                offsets[kept++] = row;
            }
        }
        return kept;
    }

    private long marksOf(int[] offsets, int from, int to) {
        long marks = 0;
        for (int row = to - 1; row >= from; row--) {
            int offset = offsets[row];
            marks = marks << 1 | (bits[offset >>> 6] >>> offset & 1);
        }
        return marks;
    }

    public boolean containsAnyBetween(long low, long high) {
        if (high < min || low > min + span) {
            return false;
        }
        return keysBelow(Math.min(high, min + span) - min + 1)
                > keysBelow(Math.max(low, min) - min);
    }

    /// A key outside the range maps, with no branch, to the clear bit just past it.
    private long offsetOf(long key) {
        long offset = key - min;
        long outside = (offset | (span - offset)) >> 63;
        return (offset & ~outside) | ((span + 1) & outside);
    }

    private int keysBelow(long offset) {
        int word = (int) (offset >>> 6);
        return ranks[word] + Long.bitCount(bits[word] & ((1L << offset) - 1));
    }
}
