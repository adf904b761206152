package io.coppice.datanode.shard;

import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.vector.Footprint;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Some columns of those rows of a shard that lie in ranges of an index and meet a condition, whichever rows those are.
///
/// @param index null for the whole shard
/// @param columns those that the condition refers to, then any others that decide the result
public record ShardRead(
        @Nullable IndexLayout index,
        List<KeyRange> ranges,
        List<StoredColumn> columns,
        RowCondition condition) {
    private static final int OBJECT_BYTES = 64;

    public static ShardRead ofScan(List<StoredColumn> columns, RowCondition condition) {
        return new ShardRead(null, List.of(), columns, condition.repeatablePart());
    }

    public static ShardRead ofIndex(
            IndexLayout index,
            List<KeyRange> ranges,
            List<StoredColumn> columns,
            RowCondition condition) {
        return new ShardRead(
                index,
                ranges,
                Lists.concat(columns, Lists.except(index.inputs(), columns)),
                condition.repeatablePart());
    }

    /// Only whether there are rows in a range.
    public static ShardRead ofKeys(IndexLayout index, KeyRange range) {
        return new ShardRead(index, List.of(range), index.inputs(), RowCondition.ANY);
    }

    public ShardRead withoutIndex() {
        return new ShardRead(null, List.of(), columns, condition);
    }

    /// One read that covers several, which have the same index or none.
    static ShardRead covering(List<ShardRead> reads) {
        Set<StoredColumn> columns = new LinkedHashSet<>();
        List<KeyRange> ranges = new ArrayList<>();
        for (ShardRead read : reads) {
            columns.addAll(read.columns);
            ranges.addAll(read.ranges);
        }
        return new ShardRead(
                reads.getFirst().index,
                KeyRange.disjoint(ranges),
                List.copyOf(columns),
                RowCondition.ANY);
    }

    /// With each pair of neighbouring ranges joined, the gap included. Only for the result of [#covering].
    ShardRead halved() {
        List<KeyRange> wider = new ArrayList<>();
        for (int first = 0; first < ranges.size(); first += 2) {
            KeyRange last = ranges.get(Math.min(first + 1, ranges.size() - 1));
            wider.add(new KeyRange(ranges.get(first).low(), last.high(), false));
        }
        return new ShardRead(index, wider, columns, condition);
    }

    long estimatedBytes() {
        long bytes = 2L * OBJECT_BYTES + bytesOf(condition.filter());
        for (KeyRange range : ranges) {
            bytes += OBJECT_BYTES + range.low().length + range.high().length;
        }
        return bytes;
    }

    private static long bytesOf(Expr expression) {
        long bytes =
                OBJECT_BYTES
                        + (expression instanceof Expr.Constant(_, var value)
                                ? Footprint.of(value)
                                : 0);
        for (Expr child : expression.children()) {
            bytes += bytesOf(child);
        }
        return bytes;
    }
}
