package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.Accumulator;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The count, sums, and sums of squared deviations of pairs of floats, by the method of Youngs and
/// Cramer, which loses little to cancellation. A single argument is both `y` and `x`.
final class FloatMoments implements Accumulator.Mergeable, Accumulator.OfLongs {
    private final Function<FloatMoments, @Nullable Object> finish;
    double count;
    double sumX;
    double sumY;
    double xx;
    double yy;
    double xy;

    FloatMoments(Function<FloatMoments, @Nullable Object> finish) {
        this.finish = finish;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        add(
                (Double) requireNonNull(arguments[0]),
                (Double) requireNonNull(arguments[arguments.length - 1]));
    }

    @Override
    public void add(LongVector[] arguments, int row) {
        add(
                Double.longBitsToDouble(arguments[0].values()[row]),
                Double.longBitsToDouble(arguments[arguments.length - 1].values()[row]));
    }

    private void add(double y, double x) {
        count++;
        sumX += x;
        sumY += y;
        // For a first value these are zero, or NaN if it is not finite.
        double scale = count == 1 ? 0 : 1 / (count * (count - 1));
        double deviationX = x * count - sumX;
        double deviationY = y * count - sumY;
        xx += deviationX * deviationX * scale;
        yy += deviationY * deviationY * scale;
        xy += deviationX * deviationY * scale;
    }

    @Override
    public @Nullable Object state() {
        return count == 0
                ? null
                : SqlArray.of(SqlType.FLOAT8, List.of(count, sumX, sumY, xx, yy, xy));
    }

    @Override
    public void merge(Object state) {
        double[] other =
                ((SqlArray) state)
                        .elements().stream()
                                .mapToDouble(element -> (Double) requireNonNull(element))
                                .toArray();
        double gapX = count == 0 ? 0 : sumX / count - other[1] / other[0];
        double gapY = count == 0 ? 0 : sumY / count - other[2] / other[0];
        double weight = count * other[0];
        count += other[0];
        sumX += other[1];
        sumY += other[2];
        xx += other[3] + weight * gapX * gapX / count;
        yy += other[4] + weight * gapY * gapY / count;
        xy += other[5] + weight * gapX * gapY / count;
    }

    @Override
    public @Nullable Object result() {
        return finish.apply(this);
    }
}
