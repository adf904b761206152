package io.coppice.engine.types;

import java.util.List;

/// A value of a range type. [RangeType#make] checks and canonicalizes one that a user has written.
public record SqlRange(RangeBound lower, RangeBound upper)
        implements RangeSet, Comparable<SqlRange> {
    /// It ends where all values start, which also sorts it first.
    public static final SqlRange EMPTY =
            new SqlRange(new RangeBound(null, false), new RangeBound(null, false));

    static SqlRange between(RangeBound lower, RangeBound upper) {
        return lower.isBefore(upper) ? new SqlRange(lower, upper) : EMPTY;
    }

    @Override
    public boolean isEmpty() {
        return upper.value() == null && !upper.after();
    }

    @Override
    public List<SqlRange> ranges() {
        return isEmpty() ? List.of() : List.of(this);
    }

    @Override
    public SqlRange span() {
        return this;
    }

    public boolean includesLower() {
        return lower.value() != null && !lower.after();
    }

    public boolean includesUpper() {
        return upper.value() != null && upper.after();
    }

    public SqlRange intersect(SqlRange other) {
        return between(
                lower.isBefore(other.lower) ? other.lower : lower,
                other.upper.isBefore(upper) ? other.upper : upper);
    }

    /// The smallest range that holds both.
    public SqlRange merge(SqlRange other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new SqlRange(
                lower.isBefore(other.lower) ? lower : other.lower,
                other.upper.isBefore(upper) ? upper : other.upper);
    }

    @Override
    public int compareTo(SqlRange other) {
        int order = lower.compareTo(other.lower);
        return order != 0 ? order : upper.compareTo(other.upper);
    }
}
