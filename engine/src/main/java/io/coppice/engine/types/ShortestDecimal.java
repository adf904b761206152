package io.coppice.engine.types;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/// The digits that PostgreSQL prints for a float: the fewest that are nearer to it than to any other.
final class ShortestDecimal {
    private static final BigDecimal HALF = new BigDecimal("0.5");

    /// Past this, no short decimal lies exactly halfway between two floats.
    private static final double GREATEST_TIE = 1e41;

    private ShortestDecimal() {}

    /// @param value finite and not zero
    static BigDecimal of(double value, boolean single) {
        if (value < 0) {
            return of(-value, single).negate();
        }
        BigDecimal usual =
                new BigDecimal(single ? Float.toString((float) value) : Double.toString(value))
                        .stripTrailingZeros();
        double gapAbove = single ? Math.ulp((float) value) : Math.ulp(value);
        // Java also takes a decimal that lies halfway to a neighbour, and two digits where one
        // would do.
        boolean mayTie = gapAbove > 1 && value < GREATEST_TIE;
        boolean isCoarse = value < gapAbove * 100;
        if (!mayTie && !isCoarse) {
            return usual;
        }
        double gapBelow = value - (single ? Math.nextDown((float) value) : Math.nextDown(value));
        BigDecimal exact = new BigDecimal(value);
        BigDecimal low = exact.subtract(new BigDecimal(gapBelow).multiply(HALF));
        BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(HALF));
        for (int digits = isCoarse ? 1 : usual.precision(); ; digits++) {
            BigDecimal nearest = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            // A power of two has more room above it than below.
            BigDecimal candidate =
                    nearest.compareTo(low) > 0
                            ? nearest
                            : exact.round(new MathContext(digits, RoundingMode.UP));
            if (candidate.compareTo(high) < 0) {
                return candidate.stripTrailingZeros();
            }
        }
    }
}
