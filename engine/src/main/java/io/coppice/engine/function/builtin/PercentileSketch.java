package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Accumulator;
import io.coppice.engine.types.Bytes;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.jspecify.annotations.Nullable;

/// `approx_percentile`. Unlike a t-digest, a KLL sketch has a bound on its error for skewed values, and
/// is exact for small groups.
final class PercentileSketch implements Accumulator.Mergeable {
    /// So many values are kept as they are. Past that, the error in rank is under 0.4%.
    private static final int EXACT_VALUES = 800;

    private final KllDoublesSketch sketch = KllDoublesSketch.newHeapInstance(EXACT_VALUES);
    private double fraction;

    @Override
    public void add(@Nullable Object[] arguments) {
        double value = (Double) requireNonNull(arguments[0]);
        if (Double.isNaN(value)) {
            throw SqlError.of(
                            SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                            "approx_percentile cannot rank NaN")
                    .hint("Filter it out, or use percentile_disc.");
        }
        take((Double) requireNonNull(arguments[1]));
        sketch.update(value);
    }

    private void take(double asked) {
        if (!(asked >= 0 && asked <= 1)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "percentile value %s is not between 0 and 1",
                    asked);
        }
        if (asked != fraction && !sketch.isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "the fraction of approx_percentile must be the same for all rows of a group");
        }
        fraction = asked;
    }

    @Override
    public void merge(Object state) {
        MemorySegment bytes = MemorySegment.ofArray(((Bytes) state).toArray());
        take(bytes.asByteBuffer().getDouble());
        sketch.merge(KllDoublesSketch.heapify(bytes.asSlice(Double.BYTES)));
    }

    @Override
    public @Nullable Object state() {
        if (sketch.isEmpty()) {
            return null;
        }
        byte[] stored = sketch.toByteArray();
        return Bytes.of(
                ByteBuffer.allocate(Double.BYTES + stored.length)
                        .putDouble(fraction)
                        .put(stored)
                        .array());
    }

    @Override
    public @Nullable Object result() {
        return sketch.isEmpty() ? null : sketch.getQuantile(fraction);
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * Math.max(EXACT_VALUES, sketch.getNumRetained());
    }
}
