package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlAggregate;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.Values;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.jspecify.annotations.Nullable;

/// Aggregates that fold or collect values. The engine itself has `count`, `sum`, `min` and `max`.
public final class Aggregates {
    /// 2^14 registers: a standard error of about 0.8%.
    private static final int SKETCH_BITS = 14;

    private static final int BYTES_PER_VALUE = 48;

    private Aggregates() {}

    @SqlAggregate(value = "bool_and(bool) bool", state = "bool")
    @SqlAggregate(value = "every(bool) bool", state = "bool")
    public static Accumulator all() {
        return new Fold<>(Boolean.class, Boolean::logicalAnd);
    }

    @SqlAggregate(value = "bool_or(bool) bool", state = "bool")
    public static Accumulator any() {
        return new Fold<>(Boolean.class, Boolean::logicalOr);
    }

    @SqlAggregate(value = "bit_and(int2) int2", state = "int2")
    @SqlAggregate(value = "bit_and(int4) int4", state = "int4")
    @SqlAggregate(value = "bit_and(int8) int8", state = "int8")
    public static Accumulator bitAnd() {
        return new Fold<>(Long.class, (left, right) -> left & right);
    }

    @SqlAggregate(value = "bit_or(int2) int2", state = "int2")
    @SqlAggregate(value = "bit_or(int4) int4", state = "int4")
    @SqlAggregate(value = "bit_or(int8) int8", state = "int8")
    public static Accumulator bitOr() {
        return new Fold<>(Long.class, (left, right) -> left | right);
    }

    @SqlAggregate(value = "bit_xor(int2) int2", state = "int2")
    @SqlAggregate(value = "bit_xor(int4) int4", state = "int4")
    @SqlAggregate(value = "bit_xor(int8) int8", state = "int8")
    public static Accumulator bitXor() {
        return new Fold<>(Long.class, (left, right) -> left ^ right);
    }

    @SqlAggregate(value = "string_agg(text, text) text", strict = false)
    @SqlAggregate(value = "string_agg(bytea, bytea) bytea", strict = false)
    public static Accumulator join() {
        return new Joined();
    }

    @SqlAggregate(value = "array_agg(anynonarray) anyarray", strict = false)
    public static Accumulator collect(CallSite site) {
        return new Collected((_, values) -> SqlArray.of(site.resultType().elementType(), values));
    }

    @SqlAggregate(value = "array_agg(anyarray) anyarray", strict = false)
    public static Accumulator collectArrays() {
        return new Collected(
                (_, values) -> {
                    List<SqlArray> layers = values.stream().map(Aggregates::layer).toList();
                    if (layers.stream().map(SqlArray::dimensions).distinct().count() > 1) {
                        throw ArrayFunctions.badSubscript(
                                "cannot accumulate arrays of different dimensionality");
                    }
                    return ArrayFunctions.stacked(layers);
                });
    }

    @SqlAggregate(value = "percentile_disc(float8, anyelement) anyelement", withinGroup = true)
    @SqlAggregate(value = "percentile_disc(float8[], anyelement) anyarray", withinGroup = true)
    public static Accumulator discretePercentile(CallSite site) {
        return percentile(
                site,
                (fraction, values) ->
                        requireNonNull(
                                values.get(
                                        Math.max(
                                                0,
                                                (int) Math.ceil(fraction * values.size()) - 1))));
    }

    @SqlAggregate(value = "percentile_cont(float8, float8) float8", withinGroup = true)
    @SqlAggregate(value = "percentile_cont(float8[], float8) float8[]", withinGroup = true)
    @SqlAggregate(value = "percentile_cont(float8, interval) interval", withinGroup = true)
    @SqlAggregate(value = "percentile_cont(float8[], interval) interval[]", withinGroup = true)
    public static Accumulator continuousPercentile(CallSite site) {
        return percentile(
                site,
                (fraction, values) -> {
                    double place = fraction * (values.size() - 1);
                    return between(
                            requireNonNull(values.get((int) place)),
                            requireNonNull(values.get((int) Math.ceil(place))),
                            place - Math.floor(place));
                });
    }

    @SqlAggregate(value = "mode(anyelement) anyelement", withinGroup = true)
    public static Accumulator mode(CallSite site) {
        return new Collected(
                (_, values) -> {
                    int best = 0;
                    int bestCount = 0;
                    int start = 0;
                    for (int i = 0; i < values.size(); i++) {
                        start =
                                Values.compareNullsLast(
                                                        site.resultType(),
                                                        values.get(start),
                                                        values.get(i))
                                                == 0
                                        ? start
                                        : i;
                        if (i - start + 1 > bestCount) {
                            best = start;
                            bestCount = i - start + 1;
                        }
                    }
                    return requireNonNull(values.get(best));
                });
    }

    @SqlAggregate(value = "approx_count_distinct(any) int8", state = "bytea")
    public static Accumulator approximateDistinctCount() {
        return new DistinctSketch();
    }

    private static Accumulator percentile(
            CallSite site, BiFunction<Double, List<@Nullable Object>, Object> pick) {
        return new Collected(
                (first, values) -> {
                    Function<Object, @Nullable Object> at =
                            fraction -> pick.apply(checkedFraction((Double) fraction), values);
                    return requireNonNull(
                            first instanceof SqlArray fractions
                                    ? fractions.map(site.resultType().elementType(), at)
                                    : at.apply(requireNonNull(first)));
                });
    }

    private static double checkedFraction(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "percentile value %s is not between 0 and 1",
                    NumberText.formatFloat(TypeKind.FLOAT8, fraction));
        }
        return fraction;
    }

    private static Object between(Object low, Object high, double share) {
        if (share == 0) {
            return low;
        }
        return low instanceof Interval span
                ? span.add(TimeArithmetic.multiply(((Interval) high).add(span.negate()), share))
                : Double.valueOf((Double) low + share * ((Double) high - (Double) low));
    }

    private static SqlArray layer(@Nullable Object value) {
        if (!(value instanceof SqlArray array)) {
            throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "cannot accumulate null arrays");
        }
        if (array.elements().isEmpty()) {
            throw ArrayFunctions.badSubscript("cannot accumulate empty arrays");
        }
        return array;
    }

    /// An aggregate whose state is its result so far.
    private static final class Fold<T> implements Accumulator.Mergeable {
        private final Class<T> type;
        private final BinaryOperator<T> combine;
        private @Nullable T result;

        Fold(Class<T> type, BinaryOperator<T> combine) {
            this.type = type;
            this.combine = combine;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            merge(requireNonNull(arguments[0]));
        }

        @Override
        public void merge(Object state) {
            result = result == null ? type.cast(state) : combine.apply(result, type.cast(state));
        }

        @Override
        public @Nullable Object state() {
            return result;
        }

        @Override
        public @Nullable Object result() {
            return result;
        }
    }

    /// Keeps every value of its last argument.
    private static final class Collected implements Accumulator {
        private final BiFunction<@Nullable Object, List<@Nullable Object>, Object> finish;
        private final List<@Nullable Object> values = new ArrayList<>();
        private @Nullable Object firstArgument;

        /// @param finish takes the first argument, and at least one value
        Collected(BiFunction<@Nullable Object, List<@Nullable Object>, Object> finish) {
            this.finish = finish;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            firstArgument = arguments[0];
            values.add(arguments[arguments.length - 1]);
        }

        @Override
        public @Nullable Object result() {
            return values.isEmpty() ? null : finish.apply(firstArgument, values);
        }

        @Override
        public long retainedBytes() {
            return (values.size() + 1L) * BYTES_PER_VALUE;
        }
    }

    private static final class Joined implements Accumulator {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private boolean started;

        @Override
        public void add(@Nullable Object[] arguments) {
            if (arguments[0] instanceof Bytes value) {
                write(started && arguments[1] instanceof Bytes delimiter ? delimiter : Bytes.EMPTY);
                write(value);
                started = true;
            }
        }

        @Override
        public @Nullable Object result() {
            return started ? Bytes.of(out.toByteArray()) : null;
        }

        @Override
        public long retainedBytes() {
            return 2L * out.size() + BYTES_PER_VALUE;
        }

        private void write(Bytes bytes) {
            Errors.checkedSize((long) out.size() + bytes.length());
            out.write(bytes.array(), bytes.start(), bytes.length());
        }
    }

    private static final class DistinctSketch implements Accumulator.Mergeable {
        private final HllUnion sketch = new HllUnion(SKETCH_BITS);

        @Override
        public void add(@Nullable Object[] arguments) {
            switch (requireNonNull(arguments[0])) {
                case Long integer -> sketch.update(integer);
                case Double real -> sketch.update(real);
                // The sketch passes over empty input, so each string gets one more byte.
                case Bytes text ->
                        sketch.update(
                                ByteBuffer.allocate(text.length() + 1)
                                        .put(text.array(), text.start(), text.length())
                                        .array());
                case Numeric number -> sketch.update(number.trimScale().toString());
                case Object other -> sketch.update(other.hashCode());
            }
        }

        @Override
        public void merge(Object state) {
            sketch.update(HllSketch.heapify(((Bytes) state).toArray()));
        }

        @Override
        public Object state() {
            return Bytes.of(sketch.getResult().toCompactByteArray());
        }

        /// The composite estimate does not depend on the order of the rows, nor on how they were sharded.
        @Override
        public Object result() {
            return Math.round(sketch.getCompositeEstimate());
        }

        @Override
        public long retainedBytes() {
            return sketch.getUpdatableSerializationBytes();
        }
    }
}
