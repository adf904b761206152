package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.Accumulator;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The variance or standard deviation of integers or decimals, from exact sums.
final class ExactVariance implements Accumulator.Mergeable, Accumulator.OfLongs {
    /// The square of a value up to this can be added to any sum of squares up to half a long's range.
    private static final long MAX_SMALL_VALUE = Integer.MAX_VALUE;

    private final boolean sample;
    private final boolean root;
    private Numeric count = Numeric.ZERO;
    private Numeric sum = Numeric.ZERO;
    private Numeric squares = Numeric.ZERO;

    /// What the squares have beyond the decimals that a numeric holds, moved left by that many.
    private Numeric tails = Numeric.ZERO;

    /// The latest small values of one scale, which are not yet in the three above.
    private long recentCount;

    private long recentSum;
    private long recentSquares;
    private int recentScale;

    ExactVariance(boolean sample, boolean root) {
        this.sample = sample;
        this.root = root;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        Numeric value =
                arguments[0] instanceof Long integer
                        ? Numeric.of(integer)
                        : (Numeric) requireNonNull(arguments[0]);
        if (!value.isFinite() || 2 * value.scale() <= Numeric.MAX_SCALE) {
            include(Numeric.ONE, value, value.multiply(value));
            return;
        }
        BigDecimal square = value.toBigDecimal().pow(2);
        BigDecimal head = square.setScale(Numeric.MAX_SCALE, RoundingMode.DOWN);
        include(Numeric.ONE, value, Numeric.of(head));
        tails = tails.add(Numeric.of(square.subtract(head).movePointRight(Numeric.MAX_SCALE)));
    }

    @Override
    public void add(LongVector[] arguments, int row) {
        long value = arguments[0].values()[row];
        int scale = arguments[0].scale();
        if (value > MAX_SMALL_VALUE || value < -MAX_SMALL_VALUE) {
            add(new Object[] {Numeric.of(value, scale)});
            return;
        }
        if (scale != recentScale || recentSquares > Long.MAX_VALUE / 2) {
            includeRecent();
            recentScale = scale;
        }
        recentCount++;
        recentSum += value;
        recentSquares += value * value;
    }

    @Override
    public Object state() {
        includeRecent();
        return SqlArray.of(SqlType.NUMERIC, List.of(count, sum, squares, tails));
    }

    @Override
    public void merge(Object state) {
        List<Numeric> other =
                ((SqlArray) state).elements().stream().map(Numeric.class::cast).toList();
        include(other.get(0), other.get(1), other.get(2));
        tails = tails.add(other.get(3));
    }

    @Override
    public @Nullable Object result() {
        includeRecent();
        Numeric divisor = count.multiply(sample ? count.subtract(Numeric.ONE) : count);
        if (divisor.signum() == 0) {
            return null;
        }
        if (!squares.isFinite()) {
            return Numeric.NAN;
        }
        Numeric spread =
                2 * sum.scale() <= Numeric.MAX_SCALE
                        ? count.multiply(squares).subtract(sum.multiply(sum))
                        : longSpread();
        if (spread.signum() <= 0) {
            return Numeric.ZERO;
        }
        Numeric variance = spread.divide(divisor);
        return root ? NumericArithmetic.sqrt(variance.toBigDecimal(), variance.scale()) : variance;
    }

    /// Cut off, so that only the division rounds.
    private Numeric longSpread() {
        BigDecimal all =
                squares.toBigDecimal().add(tails.toBigDecimal().movePointLeft(Numeric.MAX_SCALE));
        BigDecimal spread = all.multiply(count.toBigDecimal()).subtract(sum.toBigDecimal().pow(2));
        return Numeric.of(spread.setScale(Numeric.MAX_SCALE, RoundingMode.DOWN));
    }

    private void includeRecent() {
        if (recentCount > 0) {
            include(
                    Numeric.of(recentCount),
                    Numeric.of(recentSum, recentScale),
                    Numeric.of(recentSquares, 2 * recentScale));
            recentCount = 0;
            recentSum = 0;
            recentSquares = 0;
        }
    }

    private void include(Numeric moreCount, Numeric moreSum, Numeric moreSquares) {
        count = count.add(moreCount);
        sum = sum.add(moreSum);
        squares = squares.add(moreSquares);
    }
}
