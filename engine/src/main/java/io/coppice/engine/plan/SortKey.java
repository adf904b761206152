package io.coppice.engine.plan;

/// One column of an ordering.
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }

    public SortKey onColumn(int other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
