package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlAggregate;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.vector.Footprint;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.jspecify.annotations.Nullable;

/// Aggregates that fold or collect values. The engine itself has `count`, `sum`, `min` and `max`.
public final class BasicAggregates {
    /// 2^14 registers: a standard error of about 0.8%.
    private static final int SKETCH_BITS = 14;

    /// A finished string is copied several times on its way to the client.
    private static final int COPIES_OF_RESULT = 4;

    private BasicAggregates() {}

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

    @SqlAggregate(value = "bit_and(bit) bit", state = "bit")
    public static Accumulator bitsAnd() {
        return new Fold<>(Bytes.class, BitStringFunctions::and);
    }

    @SqlAggregate(value = "bit_or(bit) bit", state = "bit")
    public static Accumulator bitsOr() {
        return new Fold<>(Bytes.class, BitStringFunctions::or);
    }

    @SqlAggregate(value = "bit_xor(bit) bit", state = "bit")
    public static Accumulator bitsXor() {
        return new Fold<>(Bytes.class, BitStringFunctions::xor);
    }

    @SqlAggregate(value = "string_agg(text, text) text", strict = false)
    @SqlAggregate(value = "string_agg(bytea, bytea) bytea", strict = false)
    public static Accumulator join() {
        return new Joined();
    }

    @SqlAggregate(value = "array_agg(anynonarray) anyarray", strict = false)
    public static Accumulator collect(CallSite site) {
        return new Collected(values -> SqlArray.of(site.resultType().elementType(), values));
    }

    @SqlAggregate(value = "array_agg(anyarray) anyarray", strict = false)
    public static Accumulator collectArrays() {
        return new Collected(
                values -> {
                    List<SqlArray> layers = values.stream().map(BasicAggregates::layer).toList();
                    if (layers.stream().map(SqlArray::dimensions).distinct().count() > 1) {
                        throw ArrayFunctions.badSubscript(
                                "cannot accumulate arrays of different dimensionality");
                    }
                    return ArrayFunctions.stacked(layers);
                });
    }

    @SqlAggregate(value = "approx_count_distinct(any) int8", state = "bytea")
    public static Accumulator approximateDistinctCount() {
        return new DistinctSketch();
    }

    @SqlAggregate(value = "approx_percentile(float8, float8) float8", state = "bytea")
    public static Accumulator approximatePercentile() {
        return new PercentileSketch();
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

    /// Keeps every value.
    private static final class Collected implements Accumulator {
        private final Function<List<@Nullable Object>, Object> finish;
        private final List<@Nullable Object> values = new ArrayList<>();
        private long retainedBytes;

        /// @param finish takes at least one value
        Collected(Function<List<@Nullable Object>, Object> finish) {
            this.finish = finish;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            values.add(arguments[0]);
            retainedBytes += Footprint.of(arguments[0]);
        }

        @Override
        public @Nullable Object result() {
            return values.isEmpty() ? null : finish.apply(values);
        }

        @Override
        public long retainedBytes() {
            return retainedBytes;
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
            return (long) COPIES_OF_RESULT * out.size();
        }

        private void write(Bytes bytes) {
            Errors.checkedSize((long) out.size() + bytes.length());
            out.write(bytes.array(), bytes.start(), bytes.length());
        }
    }

    private static final class DistinctSketch
            implements Accumulator.Mergeable, Accumulator.OfHashes {
        private final HllUnion sketch = new HllUnion(SKETCH_BITS);

        @Override
        public void add(@Nullable Object[] arguments) {
            switch (requireNonNull(arguments[0])) {
                case Long integer -> sketch.update(integer);
                case Double real -> sketch.update(real);
                case Bytes text -> addHash(Hashes.ofBytes(text));
                case Numeric number -> sketch.update(number.trimScale().toString());
                case Object other -> sketch.update(other.hashCode());
            }
        }

        @Override
        public void addHash(long hash) {
            sketch.update(hash);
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
