package io.coppice.engine.types;

import java.util.List;

/// A range or a multirange, as the operators that take either see it.
public sealed interface RangeSet permits SqlRange, Multirange {
    /// Its parts in order. None is empty, and no two touch.
    List<SqlRange> ranges();

    /// The smallest range that holds all of it.
    SqlRange span();

    default boolean isEmpty() {
        return ranges().isEmpty();
    }

    default boolean contains(RangeSet other) {
        for (SqlRange part : other.ranges()) {
            SqlRange holder = firstEndingAfter(part.lower());
            if (holder.isEmpty()
                    || part.lower().isBefore(holder.lower())
                    || holder.upper().isBefore(part.upper())) {
                return false;
            }
        }
        return true;
    }

    default boolean overlaps(RangeSet other) {
        for (SqlRange part : other.ranges()) {
            SqlRange next = firstEndingAfter(part.lower());
            if (!next.isEmpty() && next.lower().isBefore(part.upper())) {
                return true;
            }
        }
        return false;
    }

    /// The empty range if there is none.
    private SqlRange firstEndingAfter(RangeBound place) {
        List<SqlRange> parts = ranges();
        int low = 0;
        int high = parts.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (place.isBefore(parts.get(middle).upper())) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low < parts.size() ? parts.get(low) : SqlRange.EMPTY;
    }
}
