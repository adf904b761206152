package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlAggregate;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// Percentiles and the mode. They see their values in order, and keep just those that they return.
public final class OrderedSetAggregates {
    private OrderedSetAggregates() {}

    @SqlAggregate(value = "percentile_disc(float8, anyelement) anyelement", withinGroup = true)
    @SqlAggregate(value = "percentile_disc(float8[], anyelement) anyarray", withinGroup = true)
    public static Accumulator discretePercentile(CallSite site) {
        return new Percentiles(
                site, (fraction, count) -> Math.max(0, Math.ceil(fraction * count) - 1));
    }

    @SqlAggregate(value = "percentile_cont(float8, float8) float8", withinGroup = true)
    @SqlAggregate(value = "percentile_cont(float8[], float8) float8[]", withinGroup = true)
    @SqlAggregate(value = "percentile_cont(float8, interval) interval", withinGroup = true)
    @SqlAggregate(value = "percentile_cont(float8[], interval) interval[]", withinGroup = true)
    public static Accumulator continuousPercentile(CallSite site) {
        return new Percentiles(site, (fraction, count) -> fraction * (count - 1));
    }

    @SqlAggregate(value = "mode(anyelement) anyelement", withinGroup = true)
    public static Accumulator mode(CallSite site) {
        return new Mode(site.resultType());
    }

    /// The percentile of no values. The second argument only gives the type.
    @SqlFunction(
            value = "null_percentile(float8, anyelement) anyelement",
            strict = false,
            internal = true)
    public static @Nullable Object nullPercentile(CallSite site, @Nullable Object[] arguments) {
        if (arguments[0] instanceof Double fraction) {
            requireFraction(fraction);
        }
        return null;
    }

    private static void requireFraction(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "percentile value %s is not between 0 and 1",
                    NumberText.formatFloat(TypeKind.FLOAT8, fraction));
        }
    }

    private static final class Percentiles implements Accumulator.OfRanks {
        private final CallSite site;

        /// From a fraction and the number of values to a place among them, or between two.
        private final DoubleBinaryOperator placing;

        private final NavigableSet<Long> awaited = new TreeSet<>();
        private final Map<Long, Object> kept = new HashMap<>();
        private @Nullable Object fractions;
        private long count;
        private long seen;

        Percentiles(CallSite site, DoubleBinaryOperator placing) {
            this.site = site;
            this.placing = placing;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (seen == 0) {
                fractions = arguments[0];
                count = (Long) requireNonNull(arguments[2]);
                forEachPlace(requireNonNull(fractions), count, this::await);
            }
            if (!awaited.isEmpty() && awaited.first() == seen) {
                kept.put(awaited.removeFirst(), requireNonNull(arguments[1]));
            }
            seen++;
        }

        @Override
        public @Nullable Object result() {
            return seen == 0
                    ? null
                    : resultOf(
                            requireNonNull(fractions),
                            count,
                            rank -> requireNonNull(kept.get(rank)));
        }

        @Override
        public @Nullable Object resultOf(Object direct, long count, LongFunction<Object> valueAt) {
            return forEachPlace(direct, count, place -> interpolated(place, valueAt));
        }

        /// The results have the shape of the fractions: one value, or an array.
        private @Nullable Object forEachPlace(
                Object fractions, long count, DoubleFunction<Object> action) {
            Function<Object, @Nullable Object> at =
                    fraction -> action.apply(place((Double) fraction, count));
            return fractions instanceof SqlArray array
                    ? array.map(site.resultType().elementType(), at)
                    : at.apply(fractions);
        }

        private double place(double fraction, long count) {
            requireFraction(fraction);
            return placing.applyAsDouble(fraction, (double) count);
        }

        private Object await(double place) {
            return awaited.addAll(List.of((long) place, (long) Math.ceil(place)));
        }

        private static Object interpolated(double place, LongFunction<Object> valueAt) {
            Object low = valueAt.apply((long) place);
            Object high = valueAt.apply((long) Math.ceil(place));
            double share = place - Math.floor(place);
            if (share == 0) {
                return low;
            }
            return low instanceof Interval span
                    ? span.add(TimeArithmetic.multiply(((Interval) high).add(span.negate()), share))
                    : Double.valueOf((Double) low + share * ((Double) high - (Double) low));
        }
    }

    private static final class Mode implements Accumulator {
        private final SqlType type;
        private @Nullable Object current;
        private @Nullable Object best;
        private long currentCount;
        private long bestCount;

        Mode(SqlType type) {
            this.type = type;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (Values.compareNullsLast(type, current, arguments[0]) != 0) {
                current = arguments[0];
                currentCount = 0;
            }
            if (++currentCount > bestCount) {
                best = current;
                bestCount = currentCount;
            }
        }

        @Override
        public @Nullable Object result() {
            return best;
        }
    }
}
