package io.coppice.datanode.segment;

import io.coppice.engine.vector.Rows;

/// Tests all the distances in a word at once against a range, with plain arithmetic that the compiler
/// vectorizes in turn. Each distance is one lane of the word.
final class PackedRange {
    private final int laneBits;
    private final int lanes;
    private final long highBits;
    private final long lows;
    private final long extents;

    /// Multiplying by it brings one bit of each lane to the top of the word, in order.
    private final long gatherer;

    /// @param width the bytes of a distance: 1, 2 or 4
    PackedRange(int width, long low, long high) {
        laneBits = width * Byte.SIZE;
        lanes = Long.BYTES / width;
        long ones = Long.divideUnsigned(-1L, (1L << laneBits) - 1);
        highBits = ones << (laneBits - 1);
        lows = ones * low;
        extents = ones * (high - low);
        long bits = 0;
        for (int lane = 0; lane < lanes; lane++) {
            bits |= 1L << (Long.SIZE - lanes - lane * (laneBits - 1));
        }
        gatherer = bits;
    }

    /// Writes the rows in range into `out`, and counts them.
    ///
    /// @param words the distances of `count` rows from `firstRow`, with room up to a multiple of 64 rows;
    ///     it is overwritten
    int select(long[] words, int firstRow, int count, int[] out) {
        mark(words, Math.ceilDiv(count, Long.SIZE) * laneBits);
        int kept = 0;
        for (int from = 0, word = 0; from < count; from += Long.SIZE) {
            long marks = 0;
            for (int shift = 0; shift < Long.SIZE; shift += lanes) {
                marks |= words[word++] << shift;
            }
            kept =
                    Rows.addMarked(
                            marks & (-1L >>> Math.max(0, from + Long.SIZE - count)),
                            firstRow + from,
                            out,
                            kept);
        }
        return kept;
    }

    /// Turns each word into one bit a lane: whether `distance - low <= extent`, without sign.
    private void mark(long[] words, int count) {
        for (int i = 0; i < count; i++) {
            long word = words[i];
            long above = ((word | highBits) - (lows & ~highBits)) ^ ((word ^ ~lows) & highBits);
            long lowBitsFit = (extents | highBits) - (above & ~highBits);
            long fits = ((extents & ~above) | (~(extents ^ above) & lowBitsFit)) & highBits;
            words[i] = ((fits >>> (laneBits - 1)) * gatherer) >>> (Long.SIZE - lanes);
        }
    }
}
