package io.coppice.engine.plan;

import io.coppice.engine.stored.Stored;

/// One column of an ordering.
@Stored(fields = "column descending nullsFirst")
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }

    public SortKey onColumn(int other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
