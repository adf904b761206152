package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.Accumulator;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The variance or standard deviation of integers or decimals, from exact sums.
final class ExactVariance implements Accumulator.Mergeable {
    private final boolean sample;
    private final boolean root;
    private Numeric count = Numeric.ZERO;
    private Numeric sum = Numeric.ZERO;
    private Numeric squares = Numeric.ZERO;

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
        include(Numeric.ONE, value, value.multiply(value));
    }

    @Override
    public Object state() {
        return SqlArray.of(SqlType.NUMERIC, List.of(count, sum, squares));
    }

    @Override
    public void merge(Object state) {
        List<Numeric> other =
                ((SqlArray) state).elements().stream().map(Numeric.class::cast).toList();
        include(other.get(0), other.get(1), other.get(2));
    }

    @Override
    public @Nullable Object result() {
        Numeric divisor = count.multiply(sample ? count.subtract(Numeric.ONE) : count);
        if (divisor.signum() == 0) {
            return null;
        }
        if (!squares.isFinite()) {
            return Numeric.NAN;
        }
        Numeric spread = count.multiply(squares).subtract(sum.multiply(sum));
        if (spread.signum() <= 0) {
            return Numeric.ZERO;
        }
        Numeric variance = spread.divide(divisor);
        return root ? NumericArithmetic.sqrt(variance.toBigDecimal(), variance.scale()) : variance;
    }

    private void include(Numeric moreCount, Numeric moreSum, Numeric moreSquares) {
        count = count.add(moreCount);
        sum = sum.add(moreSum);
        squares = squares.add(moreSquares);
    }
}
