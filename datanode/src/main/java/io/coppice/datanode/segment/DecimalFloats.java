package io.coppice.datanode.segment;

import io.coppice.engine.types.Numeric;
import io.coppice.engine.vector.LongVector;

/// Stores floats that were written as short decimals by their digits, which pack far better than their bits. The scale of
/// such a block is the number of places plus one.
final class DecimalFloats {
    private static final int MAX_PLACES = 8;

    private DecimalFloats() {}

    /// The vector itself unless each of its values comes back bit for bit.
    static LongVector encode(LongVector floats, int count) {
        int places = 0;
        for (int row = 0; row < count; row++) {
            while (!floats.isNull(row) && !survives(floats.values()[row], places)) {
                if (++places > MAX_PLACES) {
                    return floats;
                }
            }
        }
        long[] digits = new long[count];
        for (int row = 0; row < count; row++) {
            if (!floats.isNull(row)) {
                if (!survives(floats.values()[row], places)) {
                    return floats;
                }
                digits[row] = digitsOf(floats.values()[row], places);
            }
        }
        return new LongVector(floats.type(), digits, floats.nulls(), places + 1);
    }

    /// Turns the values of a block of this scale into the bits of floats.
    static void decode(long[] values, int count, int scale) {
        double power = (double) Numeric.powerOfTen(scale - 1);
        for (int i = 0; i < count; i++) {
            values[i] = Double.doubleToRawLongBits((int) values[i] / power);
        }
    }

    private static boolean survives(long bits, int places) {
        return Double.doubleToRawLongBits(
                        digitsOf(bits, places) / (double) Numeric.powerOfTen(places))
                == bits;
    }

    private static int digitsOf(long bits, int places) {
        return (int) Math.rint(Double.longBitsToDouble(bits) * (double) Numeric.powerOfTen(places));
    }
}
