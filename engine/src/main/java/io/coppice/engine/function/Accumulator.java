package io.coppice.engine.function;

import io.coppice.engine.vector.LongVector;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// The running state of a declared aggregate for one group. One thread uses it at a time.
public interface Accumulator {
    /// Takes one row. The array is only borrowed, but the boxed values in it may be kept.
    void add(@Nullable Object[] arguments);

    /// The aggregate of the rows so far. More may be added afterwards.
    @Nullable Object result();

    /// Roughly the memory held.
    default long retainedBytes() {
        return 64;
    }

    /// A strict accumulator of steady size, which can take numbers without their being boxed.
    interface OfLongs extends Accumulator {
        /// Takes a row in which no argument is null.
        void add(LongVector[] arguments, int row);
    }

    /// A strict accumulator of one argument, which needs no more of a string than its [io.coppice.engine.types.Hashes#ofBytes].
    interface OfHashes extends Accumulator {
        void addHash(long hash);
    }

    /// An ordered-set aggregate that needs only a few of its values.
    interface OfRanks extends Accumulator {
        /// The result for a whole group, which leaves this accumulator as it was.
        ///
        /// @param direct the argument that is not aggregated
        /// @param valueAt from a rank below `count` to the value there
        @Nullable Object resultOf(Object direct, long count, LongFunction<Object> valueAt);
    }

    /// An accumulator that can run in two stages: on each shard, then over the shards' states.
    interface Mergeable extends Accumulator {
        /// The rows so far as one value of the declared state type, or null if there is nothing to merge.
        @Nullable Object state();

        void merge(Object state);
    }
}
