package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// Divides longs into quotients of up to 128 bits, with as many digits a step as a long holds.
final class LongDivision {
    private static final int LONG_DIGITS = 18;
    private static final int MAX_QUOTIENT_DIGITS = 37;

    private LongDivision() {}

    /// `dividend` times ten to the `shift`, over `divisor`, rounded half away from zero; null if that is out of reach.
    ///
    /// @param scale of the result
    static @Nullable Numeric divide(long dividend, int shift, long divisor, int scale) {
        if (dividend == Long.MIN_VALUE || divisor == Long.MIN_VALUE || shift < 0) {
            return null;
        }
        long by = Math.abs(divisor);
        int digits = digits(Math.abs(dividend));
        int step = LONG_DIGITS - digits(by);
        if (step < 1 || digits + shift - digits(by) + 1 > MAX_QUOTIENT_DIGITS) {
            return null;
        }
        int first = Math.max(0, Math.min(shift, LONG_DIGITS - digits));
        long rest = Math.abs(dividend) * Numeric.powerOfTen(first);
        long high = 0;
        long low = rest / by;
        rest -= low * by;
        for (int left = shift - first; left > 0; left -= step) {
            long power = Numeric.powerOfTen(Math.min(left, step));
            long more = rest * power / by;
            rest = rest * power - more * by;
            high = high * power + Math.unsignedMultiplyHigh(low, power);
            low = low * power + more;
            high += carry(low - more, more);
        }
        long up = (by - 1 - 2 * rest) >>> 63;
        low += up;
        high += carry(low - up, up);
        return (dividend ^ divisor) < 0
                ? Numeric.ofWide(low == 0 ? -high : ~high, -low, scale)
                : Numeric.ofWide(high, low, scale);
    }

    /// A number of 128 bits without its last `digits`, which round it half away from zero; null unless a long holds that.
    static @Nullable Numeric round(long high, long low, int digits, int scale) {
        long upper = high >= 0 ? high : low == 0 ? -high : ~high;
        long lower = high >= 0 ? low : -low;
        // Only the first digit that goes decides, so the others are cut off, nine at a time.
        for (int left = digits - 1; left > 0; left -= 9) {
            long power = Numeric.powerOfTen(Math.min(left, 9));
            long middle = upper % power << 32 | lower >>> 32;
            long last = middle % power << 32 | (lower & 0xFFFFFFFFL);
            upper /= power;
            lower = (middle / power) << 32 | (last / power);
        }
        if (upper != 0 || lower < 0) {
            return null;
        }
        long rounded = lower / 10 + (lower % 10 >= 5 ? 1 : 0);
        return Numeric.of(high < 0 ? -rounded : rounded, scale);
    }

    /// Of the sum of two numbers without sign.
    private static long carry(long left, long right) {
        return ((left & right) | ((left | right) & ~(left + right))) >>> 63;
    }

    static int digits(long magnitude) {
        // The factor is log10(2).
        int atLeast = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12;
        return atLeast + (int) ((Numeric.powerOfTen(atLeast) - 1 - magnitude) >>> 63);
    }
}
