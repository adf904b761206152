package io.coppice.datanode.access;

import io.coppice.engine.exec.Task;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An `IndexLookup` with its expressions evaluated to boxed values.
///
/// @param skipsLocked whether the rows that another transaction is changing would be dropped anyway
public record IndexRead(
        long index, List<Range> ranges, IndexLookup.Order order, boolean skipsLocked) {
    public IndexRead(long index, List<Range> ranges, IndexLookup.Order order) {
        this(index, ranges, order, false);
    }

    /// A null in `prefix` or in a bound's value matches nothing.
    public record Range(List<@Nullable Object> prefix, @Nullable Bound low, @Nullable Bound high) {}

    public record Bound(@Nullable Object value, boolean inclusive) {}

    /// Null if the scan is to read the whole shard.
    public static @Nullable IndexRead of(PlanNode.Scan scan, Task task) {
        IndexLookup lookup = scan.index();
        Batch outerKeys = task.outerKeys();
        if (lookup == null || (outerKeys == null && lookup.readsOuterKeys())) {
            return null;
        }
        List<Range> ranges = new ArrayList<>();
        for (IndexLookup.Range range : lookup.ranges()) {
            Bound low = bound(range.low(), task.bindings());
            Bound high = bound(range.high(), task.bindings());
            for (List<@Nullable Object> prefix : prefixes(range, task.bindings())) {
                if (outerKeys == null) {
                    ranges.add(new Range(prefix, low, high));
                    continue;
                }
                for (int row = 0; row < outerKeys.size(); row++) {
                    ranges.add(new Range(withKeys(prefix, range, outerKeys, row), low, high));
                }
            }
        }
        return new IndexRead(
                lookup.indexId(), ranges, lookup.order(), skipsLocked(task.readerOf(scan)));
    }

    /// FOR KEY SHARE can be had on a row that is being updated.
    private static boolean skipsLocked(@Nullable PlanNode reader) {
        WriteAction action =
                reader instanceof PlanNode.SkipLocked skip
                        ? skip.lock()
                        : reader instanceof PlanNode.Write write ? write.action() : null;
        return action instanceof WriteAction.LockRows lock
                && lock.waiting() == WriteAction.Waiting.SKIP_LOCKED
                && lock.strength() != WriteAction.RowLock.KEY_SHARE;
    }

    /// With nulls in the places of outer keys.
    private static List<List<@Nullable Object>> prefixes(
            IndexLookup.Range range, Bindings bindings) {
        List<List<@Nullable Object>> prefixes = List.of(List.of());
        for (Expr part : range.prefix()) {
            List<@Nullable Object> values = valuesOf(part, bindings);
            List<List<@Nullable Object>> longer = new ArrayList<>();
            for (List<@Nullable Object> prefix : prefixes) {
                for (Object value : values) {
                    List<@Nullable Object> extended = new ArrayList<>(prefix);
                    extended.add(value);
                    longer.add(extended);
                }
            }
            prefixes = longer;
        }
        return prefixes;
    }

    private static List<@Nullable Object> valuesOf(Expr part, Bindings bindings) {
        if (IndexLookup.isEachElement(part)) {
            return bindings.value(part.children().getFirst()) instanceof SqlArray array
                    ? array.elements()
                    : List.of();
        }
        return Collections.<@Nullable Object>singletonList(
                part instanceof Expr.Column ? null : bindings.value(part));
    }

    private static List<@Nullable Object> withKeys(
            List<@Nullable Object> prefix, IndexLookup.Range range, Batch outerKeys, int row) {
        List<@Nullable Object> values = new ArrayList<>(prefix);
        for (int part = 0; part < values.size(); part++) {
            if (range.prefix().get(part) instanceof Expr.Column key) {
                values.set(part, outerKeys.column(key.index()).get(row));
            }
        }
        return values;
    }

    private static @Nullable Bound bound(IndexLookup.@Nullable Bound bound, Bindings bindings) {
        return bound == null ? null : new Bound(bindings.value(bound.value()), bound.inclusive());
    }
}
