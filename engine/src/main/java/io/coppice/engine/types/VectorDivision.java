package io.coppice.engine.types;

import java.math.BigInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// [LongDivision] for whole vectors of moderate numbers. It estimates each quotient in floats and corrects it by the
/// remainder, in short loops whose rows overlap in the processor.
public final class VectorDivision {
    /// A float holds these exactly.
    private static final int DIVIDEND_BITS = 53;

    /// Within these, an estimate leaves a remainder that a long holds.
    private static final int DIVISOR_BITS = 39;

    private static final double MAX_ESTIMATE = 0x1p72;

    /// The last bits of a quotient, which the first estimate leaves to the second.
    private static final int INEXACT_BITS = 20;

    /// A group of four digits fits them.
    private static final int GROUP_BITS = 14;

    private static final int MAX_SCALE = 18;
    private static final int POWERS = 128;
    private static final double[] FLOAT_POWERS =
            IntStream.range(0, POWERS)
                    .mapToDouble(digits -> BigInteger.TEN.pow(digits).doubleValue())
                    .toArray();

    /// The lower halves of the powers of ten.
    private static final long[] WRAPPED_POWERS =
            IntStream.range(0, POWERS)
                    .mapToLong(digits -> BigInteger.TEN.pow(digits).longValue())
                    .toArray();

    private long[] magnitudes = {};
    private long[] divisors = {};
    private double[] inverses = {};
    private int[] divisorHeads = {};
    private int count;

    /// Writes each quotient's halves and scale, or returns false if one is out of reach or there is none.
    ///
    /// @param nulls the rows that get some number, whatever they hold
    public boolean divide(
            long[] left,
            int leftScale,
            long[] right,
            int rightScale,
            boolean @Nullable [] nulls,
            int rows,
            long[] highs,
            long[] lows,
            int[] scales) {
        count = rows;
        if (magnitudes.length < count) {
            magnitudes = new long[count];
            divisors = new long[count];
            inverses = new double[count];
            divisorHeads = new int[count];
        }
        if (leftScale > MAX_SCALE
                || rightScale > MAX_SCALE
                || !takeMagnitudes(left, right, nulls)) {
            return false;
        }
        heads(magnitudes, leftScale, scales);
        heads(divisors, rightScale, divisorHeads);
        int leastScale = Math.max(leftScale, rightScale);
        for (int row = 0; row < count; row++) {
            // A leading group that is no greater than the divisor's borrows from the weight.
            scales[row] =
                    Numeric.divisionScale(
                            (scales[row] - divisorHeads[row] - 1) >> GROUP_BITS, leastScale);
        }
        if (!estimate(scales, rightScale - leftScale, highs, lows)) {
            return false;
        }
        correct(highs, lows);
        giveSigns(left, right, highs, lows);
        return true;
    }

    private boolean takeMagnitudes(long[] left, long[] right, boolean @Nullable [] nulls) {
        for (int row = 0; row < count; row++) {
            magnitudes[row] = Math.abs(left[row]);
            divisors[row] = Math.abs(right[row]);
        }
        for (int row = 0; nulls != null && row < count; row++) {
            magnitudes[row] = nulls[row] ? 1 : magnitudes[row];
            divisors[row] = nulls[row] ? 1 : divisors[row];
        }
        long outside = 0;
        for (int row = 0; row < count; row++) {
            outside |= magnitudes[row] >>> DIVIDEND_BITS | (divisors[row] - 1) >>> DIVISOR_BITS;
        }
        return outside == 0;
    }

    /// Each number's weight, followed by its leading group of digits.
    private void heads(long[] values, int scale, int[] out) {
        for (int row = 0; row < count; row++) {
            int weight = (LongDivision.digits(values[row]) - scale - 1) >> 2;
            int dropped = scale + 4 * weight;
            // The quotient of two exact floats is rounded correctly, so its whole part is the true
            // one.
            int group =
                    (int)
                            ((double) values[row]
                                    * FLOAT_POWERS[Math.max(0, -dropped)]
                                    / FLOAT_POWERS[Math.max(0, dropped)]);
            out[row] = group == 0 ? 0 : (weight << GROUP_BITS) + group;
        }
    }

    /// Writes each quotient without its inexact bits, and what that leaves of the dividend.
    private boolean estimate(int[] scales, int extraDigits, long[] uppers, long[] rests) {
        boolean tooLarge = false;
        for (int row = 0; row < count; row++) {
            int shift = scales[row] + extraDigits;
            inverses[row] = 1 / (double) divisors[row];
            double estimate = (double) magnitudes[row] * FLOAT_POWERS[shift] * inverses[row];
            tooLarge |= estimate >= MAX_ESTIMATE;
            uppers[row] = (long) (estimate / (1 << INEXACT_BITS));
            // Both products may wrap around, but their difference is small.
            rests[row] =
                    magnitudes[row] * WRAPPED_POWERS[shift]
                            - (uppers[row] << INEXACT_BITS) * divisors[row];
        }
        return !tooLarge;
    }

    /// Turns what [#estimate] wrote into the halves of quotients, rounded half up.
    private void correct(long[] highs, long[] lows) {
        for (int row = 0; row < count; row++) {
            long by = divisors[row];
            long lower = highs[row] << INEXACT_BITS;
            long more = (long) Math.floor((double) lows[row] * inverses[row] + 0.5);
            long excess = 2 * (lows[row] - more * by) + by;
            more += (excess >> 63) + ((2 * by - 1 - excess) >>> 63);
            highs[row] =
                    (highs[row] >>> (Long.SIZE - INEXACT_BITS))
                            + (more >> 63)
                            + LongDivision.carry(lower, more);
            lows[row] = lower + more;
        }
    }

    private void giveSigns(long[] left, long[] right, long[] highs, long[] lows) {
        for (int row = 0; row < count; row++) {
            long sign = (left[row] ^ right[row]) >> 63;
            long flipped = lows[row] ^ sign;
            highs[row] = (highs[row] ^ sign) + LongDivision.carry(flipped, -sign);
            lows[row] = flipped - sign;
        }
    }
}
