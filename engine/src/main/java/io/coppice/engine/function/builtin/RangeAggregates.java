package io.coppice.engine.function.builtin;

import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.SqlAggregate;
import io.coppice.engine.types.Multirange;
import io.coppice.engine.types.RangeSet;
import io.coppice.engine.types.SqlRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The union and the intersection of a group's ranges.
public final class RangeAggregates {
    private static final int BYTES_PER_RANGE = 128;

    private RangeAggregates() {}

    @SqlAggregate(value = "range_agg(anyrange) anymultirange", state = "anymultirange")
    @SqlAggregate(value = "range_agg(anymultirange) anymultirange", state = "anymultirange")
    public static Accumulator union() {
        return new Union();
    }

    @SqlAggregate(value = "range_intersect_agg(anyrange) anyrange", state = "anyrange")
    @SqlAggregate(
            value = "range_intersect_agg(anymultirange) anymultirange",
            state = "anymultirange")
    public static Accumulator intersection() {
        return new Intersection();
    }

    /// An aggregate whose rows, state and result are all sets of one kind of range.
    private abstract static class Combination implements Accumulator.Mergeable {
        @Override
        public void add(@Nullable Object[] arguments) {
            merge(Objects.requireNonNull(arguments[0]));
        }

        @Override
        public @Nullable Object state() {
            return result();
        }
    }

    private static final class Union extends Combination {
        private List<SqlRange> ranges = new ArrayList<>();
        private boolean hasRows;

        /// Ranges are merged whenever their number has doubled.
        private int mergedCount = 32;

        @Override
        public void merge(Object state) {
            hasRows = true;
            ranges.addAll(((RangeSet) state).ranges());
            if (ranges.size() > 2 * mergedCount) {
                ranges = new ArrayList<>(Multirange.of(ranges).ranges());
                mergedCount = Math.max(mergedCount, ranges.size());
            }
        }

        @Override
        public @Nullable Object result() {
            return hasRows ? Multirange.of(ranges) : null;
        }

        @Override
        public long retainedBytes() {
            return (ranges.size() + 1L) * BYTES_PER_RANGE;
        }
    }

    private static final class Intersection extends Combination {
        private @Nullable RangeSet common;

        @Override
        public void merge(Object state) {
            common =
                    switch (common) {
                        case null -> (RangeSet) state;
                        case SqlRange range -> range.intersect((SqlRange) state);
                        case Multirange set -> set.intersect((Multirange) state);
                    };
        }

        @Override
        public @Nullable Object result() {
            return common;
        }

        @Override
        public long retainedBytes() {
            return (common == null ? 1L : common.ranges().size() + 1L) * BYTES_PER_RANGE;
        }
    }
}
