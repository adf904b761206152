package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// Divides decimals that are held in longs into a quotient of up to 128 bits, with as many digits a step as a long
/// holds. It keeps the last quotient, so that a loop over rows allocates nothing.
public final class LongDivision {
    private static final int LONG_DIGITS = 18;
    private static final int MAX_QUOTIENT_DIGITS = 37;

    private long high;
    private long low;
    private int scale;

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public int scale() {
        return scale;
    }

    /// As [Numeric#divide(Numeric)], but returns false if the quotient is out of reach or there is none.
    public boolean divide(long dividend, int dividendScale, long divisor, int divisorScale) {
        long magnitude = Math.abs(dividend);
        long by = Math.abs(divisor);
        if (magnitude < 0 || by <= 0) {
            return false;
        }
        int digits = digits(magnitude);
        int byDigits = digits(by);
        int weight = magnitude == 0 ? 0 : (digits - dividendScale - 1) >> 2;
        int byWeight = (byDigits - divisorScale - 1) >> 2;
        long lead = magnitude == 0 ? 0 : leadingGroup(magnitude, dividendScale + 4 * weight);
        long leadsLower = (lead - leadingGroup(by, divisorScale + 4 * byWeight) - 1) >>> 63;
        scale =
                Numeric.divisionScale(
                        weight - byWeight - (int) leadsLower,
                        Math.max(dividendScale, divisorScale));
        int shift = scale - dividendScale + divisorScale;
        int step = LONG_DIGITS - byDigits;
        if (shift < 0 || step < 1 || digits + shift - byDigits + 1 > MAX_QUOTIENT_DIGITS) {
            return false;
        }
        int first = Math.max(0, Math.min(shift, LONG_DIGITS - digits));
        divideInSteps(magnitude * Numeric.powerOfTen(first), shift - first, by, step);
        if ((dividend ^ divisor) < 0) {
            high = low == 0 ? -high : ~high;
            low = -low;
        }
        return true;
    }

    /// `dividend` times ten to the `shift`, over `by`, rounded half up.
    private void divideInSteps(long dividend, int shift, long by, int step) {
        long upper = 0;
        long lower = dividend / by;
        long rest = dividend - lower * by;
        int left = shift;
        // Most quotients take one step or none, and a test for none would be mispredicted.
        do {
            long power = Numeric.powerOfTen(Math.min(left, step));
            long more = rest * power / by;
            rest = rest * power - more * by;
            upper =
                    upper * power
                            + Math.unsignedMultiplyHigh(lower, power)
                            + carry(lower * power, more);
            lower = lower * power + more;
            left -= step;
        } while (left > 0);
        long up = (by - 1 - 2 * rest) >>> 63;
        high = upper + carry(lower, up);
        low = lower + up;
    }

    /// @param dropped how many digits follow the group
    private static long leadingGroup(long magnitude, int dropped) {
        return magnitude
                * Numeric.powerOfTen(Math.max(0, -dropped))
                / Numeric.powerOfTen(Math.max(0, dropped));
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
    static long carry(long left, long right) {
        return ((left & right) | ((left | right) & ~(left + right))) >>> 63;
    }

    static int digits(long magnitude) {
        // The factor is log10(2).
        int atLeast = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12;
        return atLeast + (int) ((Numeric.powerOfTen(atLeast) - 1 - magnitude) >>> 63);
    }
}
