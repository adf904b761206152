package io.coppice.engine.function.builtin;

import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.SqlAggregate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/// Variance, covariance, correlation and regression. All run in two stages.
public final class StatisticalAggregates {
    private StatisticalAggregates() {}

    @SqlAggregate(value = "var_samp(int2) numeric", state = "numeric[]")
    @SqlAggregate(value = "var_samp(int4) numeric", state = "numeric[]")
    @SqlAggregate(value = "var_samp(int8) numeric", state = "numeric[]")
    @SqlAggregate(value = "var_samp(numeric) numeric", state = "numeric[]")
    @SqlAggregate(value = "variance(int2) numeric", state = "numeric[]")
    @SqlAggregate(value = "variance(int4) numeric", state = "numeric[]")
    @SqlAggregate(value = "variance(int8) numeric", state = "numeric[]")
    @SqlAggregate(value = "variance(numeric) numeric", state = "numeric[]")
    public static Accumulator exactSampleVariance() {
        return new ExactVariance(/* sample= */ true, /* root= */ false);
    }

    @SqlAggregate(value = "var_samp(float8) float8", state = "float8[]")
    @SqlAggregate(value = "variance(float8) float8", state = "float8[]")
    public static Accumulator floatSampleVariance() {
        return where(m -> m.count > 1, m -> m.xx / (m.count - 1));
    }

    @SqlAggregate(value = "var_pop(int2) numeric", state = "numeric[]")
    @SqlAggregate(value = "var_pop(int4) numeric", state = "numeric[]")
    @SqlAggregate(value = "var_pop(int8) numeric", state = "numeric[]")
    @SqlAggregate(value = "var_pop(numeric) numeric", state = "numeric[]")
    public static Accumulator exactVariance() {
        return new ExactVariance(/* sample= */ false, /* root= */ false);
    }

    @SqlAggregate(value = "var_pop(float8) float8", state = "float8[]")
    public static Accumulator floatVariance() {
        return where(m -> m.count > 0, m -> m.xx / m.count);
    }

    @SqlAggregate(value = "stddev_samp(int2) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev_samp(int4) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev_samp(int8) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev_samp(numeric) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev(int2) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev(int4) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev(int8) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev(numeric) numeric", state = "numeric[]")
    public static Accumulator exactSampleDeviation() {
        return new ExactVariance(/* sample= */ true, /* root= */ true);
    }

    @SqlAggregate(value = "stddev_samp(float8) float8", state = "float8[]")
    @SqlAggregate(value = "stddev(float8) float8", state = "float8[]")
    public static Accumulator floatSampleDeviation() {
        return where(m -> m.count > 1, m -> Math.sqrt(m.xx / (m.count - 1)));
    }

    @SqlAggregate(value = "stddev_pop(int2) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev_pop(int4) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev_pop(int8) numeric", state = "numeric[]")
    @SqlAggregate(value = "stddev_pop(numeric) numeric", state = "numeric[]")
    public static Accumulator exactDeviation() {
        return new ExactVariance(/* sample= */ false, /* root= */ true);
    }

    @SqlAggregate(value = "stddev_pop(float8) float8", state = "float8[]")
    public static Accumulator floatDeviation() {
        return where(m -> m.count > 0, m -> Math.sqrt(m.xx / m.count));
    }

    @SqlAggregate(value = "covar_pop(float8, float8) float8", state = "float8[]")
    public static Accumulator covariance() {
        return where(m -> m.count > 0, m -> m.xy / m.count);
    }

    @SqlAggregate(value = "covar_samp(float8, float8) float8", state = "float8[]")
    public static Accumulator sampleCovariance() {
        return where(m -> m.count > 1, m -> m.xy / (m.count - 1));
    }

    @SqlAggregate(value = "corr(float8, float8) float8", state = "float8[]")
    public static Accumulator correlation() {
        return where(m -> m.xx != 0 && m.yy != 0, m -> m.xy / Math.sqrt(m.xx * m.yy));
    }

    @SqlAggregate(value = "regr_slope(float8, float8) float8", state = "float8[]")
    public static Accumulator slope() {
        return where(m -> m.xx != 0, m -> m.xy / m.xx);
    }

    @SqlAggregate(value = "regr_intercept(float8, float8) float8", state = "float8[]")
    public static Accumulator intercept() {
        return where(m -> m.xx != 0, m -> (m.sumY - m.sumX * m.xy / m.xx) / m.count);
    }

    @SqlAggregate(value = "regr_r2(float8, float8) float8", state = "float8[]")
    public static Accumulator determination() {
        return where(m -> m.xx != 0, m -> m.yy == 0 ? 1 : m.xy * m.xy / (m.xx * m.yy));
    }

    @SqlAggregate(value = "regr_avgx(float8, float8) float8", state = "float8[]")
    public static Accumulator meanX() {
        return where(m -> m.count > 0, m -> m.sumX / m.count);
    }

    @SqlAggregate(value = "regr_avgy(float8, float8) float8", state = "float8[]")
    public static Accumulator meanY() {
        return where(m -> m.count > 0, m -> m.sumY / m.count);
    }

    @SqlAggregate(value = "regr_sxx(float8, float8) float8", state = "float8[]")
    public static Accumulator squaresX() {
        return where(m -> m.count > 0, m -> m.xx);
    }

    @SqlAggregate(value = "regr_syy(float8, float8) float8", state = "float8[]")
    public static Accumulator squaresY() {
        return where(m -> m.count > 0, m -> m.yy);
    }

    @SqlAggregate(value = "regr_sxy(float8, float8) float8", state = "float8[]")
    public static Accumulator products() {
        return where(m -> m.count > 0, m -> m.xy);
    }

    @SqlAggregate(value = "regr_count(float8, float8) int8", state = "float8[]")
    public static Accumulator pairCount() {
        return new FloatMoments(m -> (long) m.count);
    }

    private static Accumulator where(
            Predicate<FloatMoments> defined, ToDoubleFunction<FloatMoments> value) {
        return new FloatMoments(
                moments ->
                        defined.test(moments)
                                ? Double.valueOf(value.applyAsDouble(moments))
                                : null);
    }
}
