package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// Where a sequence stands.
///
/// @param called whether `value` has been given already
@Stored(fields = "value called")
public record SequencePosition(long value, boolean called) {
    /// The position after one more value is given, or null at the end of a sequence that does not cycle.
    public @Nullable SequencePosition next(Sequence sequence) {
        if (!called) {
            return new SequencePosition(value, true);
        }
        if (stepsLeft(sequence, 1) == 1) {
            return new SequencePosition(value + sequence.increment(), true);
        }
        return sequence.cycle()
                ? new SequencePosition(
                        sequence.increment() > 0 ? sequence.min() : sequence.max(), true)
                : null;
    }

    /// How many more values there are before the sequence's bound, counting no further than `enough`.
    public long stepsLeft(Sequence sequence, long enough) {
        long bound = sequence.increment() > 0 ? sequence.max() : sequence.min();
        BigInteger steps =
                BigInteger.valueOf(bound)
                        .subtract(BigInteger.valueOf(value))
                        .divide(BigInteger.valueOf(sequence.increment()));
        return steps.max(BigInteger.ZERO).min(BigInteger.valueOf(enough)).longValue();
    }
}
