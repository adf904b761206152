package io.coppice.engine.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The entries of an index that a scan visits. The scan's filter still judges every row found.
///
/// @param ranges their union is read, each row once
/// @param condition what the ranges stand for, for EXPLAIN: over the scan's columns, then the outer keys
public record IndexLookup(
        long indexId, String name, List<Range> ranges, Expr condition, Order order) {
    public static final String EACH_ELEMENT = "unnest(anyarray)";

    /// Whether each range stands for itself alone.
    public boolean hasPlainRanges() {
        return !readsOuterKeys()
                && ranges.getFirst().prefix().stream().noneMatch(IndexLookup::isEachElement);
    }

    public static boolean isEachElement(Expr value) {
        return value instanceof Expr.Call call && call.signature().equals(EACH_ELEMENT);
    }

    public boolean readsOuterKeys() {
        for (Expr value : ranges.getFirst().prefix()) {
            if (value instanceof Expr.Column) {
                return true;
            }
        }
        return false;
    }

    /// The keys that start with `prefix` and whose next column lies within the bounds. Values read no
    /// column and compare with the index's columns as in `Expr.Compare`; a null one matches nothing.
    ///
    /// Two kinds of value in a prefix stand for many. Under a lookup join, an `Expr.Column` is that one of
    /// the join's outer keys, in each row. A call of [#EACH_ELEMENT] is each element of an array.
    public record Range(List<Expr> prefix, @Nullable Bound low, @Nullable Bound high) {}

    public record Bound(Expr value, boolean inclusive) {}

    /// Whether the plan relies on the order of the rows. If it does, there is one range.
    public enum Order {
        ANY,
        FORWARD,
        BACKWARD
    }
}
