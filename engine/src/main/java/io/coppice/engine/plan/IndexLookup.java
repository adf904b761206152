package io.coppice.engine.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The entries of an index that a scan visits. The scan's filter still judges every row found.
///
/// @param ranges their union is read, each row once
/// @param condition what the ranges stand for, over the scan's columns, for EXPLAIN
public record IndexLookup(
        long indexId, String name, List<Range> ranges, Expr condition, Order order) {
    /// The keys that start with `prefix` and whose next column lies within the bounds. Values read no
    /// column and compare with the index's columns as in `Expr.Compare`; a null one matches nothing.
    public record Range(List<Expr> prefix, @Nullable Bound low, @Nullable Bound high) {}

    public record Bound(Expr value, boolean inclusive) {}

    /// Whether the plan relies on the order of the rows. If it does, there is one range.
    public enum Order {
        ANY,
        FORWARD,
        BACKWARD
    }
}
