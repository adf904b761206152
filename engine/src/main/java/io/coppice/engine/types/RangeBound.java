package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// An end of a range: the place just before or just after a value. `[1` and `1)` are thus the same
/// bound, and one order serves lower and upper ones.
///
/// @param value a `Long` or a [Numeric]; null for the place before or after all values
public record RangeBound(@Nullable Object value, boolean after) implements Comparable<RangeBound> {
    public static RangeBound lower(@Nullable Object value, boolean inclusive) {
        return new RangeBound(value, value != null && !inclusive);
    }

    public static RangeBound upper(@Nullable Object value, boolean inclusive) {
        return new RangeBound(value, value == null || inclusive);
    }

    boolean isBefore(RangeBound other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(RangeBound other) {
        int order =
                value == null || other.value == null
                        ? Integer.compare(infinity(), other.infinity())
                        : compareValues(value, other.value);
        return order != 0 ? order : Boolean.compare(after, other.after);
    }

    static int compareValues(Object left, Object right) {
        return left instanceof Long number
                ? number.compareTo((Long) right)
                : ((Numeric) left).compareTo((Numeric) right);
    }

    private int infinity() {
        return value != null ? 0 : after ? 1 : -1;
    }
}
