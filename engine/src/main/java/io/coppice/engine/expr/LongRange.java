package io.coppice.engine.expr;

/// The longs from `low` to `high`, inclusive; none if `low` is the greater.
public record LongRange(long low, long high) {
    public static final LongRange EMPTY = new LongRange(1, 0);

    public boolean isEmpty() {
        return low > high;
    }
}
