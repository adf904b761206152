package io.coppice.engine.exec;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// OFFSET, LIMIT and WITH TIES.
public final class LimitOperator implements BatchSink {
    /// The rows from `offset` up to `end` are wanted.
    public record Span(long offset, long end) {
        public static Span of(PlanNode.Limit limit, Bindings bindings) {
            long offset = bindings.value(limit.offset()) instanceof Long value ? value : 0;
            long count =
                    bindings.value(limit.count()) instanceof Long value ? value : Long.MAX_VALUE;
            if (offset < 0) {
                throw SqlError.of(
                        SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE,
                        "OFFSET must not be negative");
            }
            if (count < 0) {
                throw SqlError.of(
                        SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, "LIMIT must not be negative");
            }
            return new Span(offset, offset + Math.min(count, Long.MAX_VALUE - offset));
        }
    }

    private final Span span;
    private final List<SortKey> tieKeys;
    private final BatchSink sink;
    private long seen;
    private @Nullable Batch lastRow;
    private boolean wanted = true;

    private LimitOperator(Span span, List<Integer> tieColumns, BatchSink sink) {
        this.span = span;
        this.sink = sink;
        tieKeys = tieColumns.stream().map(SortKey::ascending).toList();
    }

    static boolean produce(PlanNode.Limit node, RowConsumer consumer, Task task) {
        Span span = Span.of(node, task.bindings());
        if (span.offset() == span.end()) {
            task.skip(node.input());
            return true;
        }
        LimitOperator limit = new LimitOperator(span, node.tieColumns(), consumer.sink(0));
        // An offset without an order is only of use if the rows come in the same order each time.
        RowConsumer limited = RowConsumer.locked(span.offset() > 0 ? 1 : consumer.drivers(), limit);
        task.produce(
                node.input(),
                limited.withHints(ScanHints.firstRows(span.end(), !node.tieColumns().isEmpty())));
        return limit.wanted;
    }

    @Override
    public boolean accept(Batch batch) {
        int from = Math.clamp(span.offset() - seen, 0, batch.size());
        int to = Math.clamp(span.end() - seen, 0, batch.size());
        seen += batch.size();
        if (!tieKeys.isEmpty() && seen >= span.end()) {
            lastRow =
                    lastRow != null
                            ? lastRow
                            : new BatchBuffer().gather(batch, new int[] {to - 1}, 1).copy();
            while (to < batch.size() && VectorOrder.compare(tieKeys, lastRow, 0, batch, to) == 0) {
                to++;
            }
        }
        if (from < to && wanted) {
            Batch kept =
                    from == 0
                            ? new Batch(to, batch.columns())
                            : new BatchBuffer().gather(batch, Rows.range(from, to), to - from);
            wanted = sink.accept(kept);
        }
        return wanted && (seen < span.end() || (!tieKeys.isEmpty() && to == batch.size()));
    }
}
