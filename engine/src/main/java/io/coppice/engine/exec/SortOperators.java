package io.coppice.engine.exec;

import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.prune.TopKBoundary;
import io.coppice.engine.sort.TopRows;
import io.coppice.engine.spill.ExternalSorter;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.window.WindowEvaluator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Sort, top-N and window.
final class SortOperators {
    /// Beyond this many wanted rows a full sort, which can spill, is used.
    static final int MAX_TOP_ROWS = 100_000;

    private SortOperators() {}

    static boolean sort(PlanNode.Sort node, RowConsumer consumer, Task task) {
        ScanHints.FirstRows wanted = consumer.hints().firstRows();
        BatchSink sink = task.paced(consumer.sink(0));
        if (wanted == null || wanted.count() > MAX_TOP_ROWS || node.keys().isEmpty()) {
            return sortAll(node, node.keys(), UnaryOperator.identity(), sink, task);
        }
        int limit = (int) wanted.count();
        TopKBoundary boundary = task.boundary(node, node.keys().getFirst());
        return wanted.withTies()
                ? topRowsWithTies(node, limit, boundary, sink, task)
                : topRows(node, limit, boundary, sink, task);
    }

    static boolean window(PlanNode.Window node, RowConsumer consumer, Task task) {
        List<SortKey> keys =
                Stream.concat(
                                node.partition().stream().map(SortKey::ascending),
                                node.order().stream())
                        .toList();
        WindowEvaluator evaluator =
                new WindowEvaluator(
                        node,
                        task.bindings().environment(),
                        task.workspace(),
                        task::checkpoint,
                        consumer.sink(0));
        boolean wanted =
                sortAll(node, keys, UnaryOperator.identity(), evaluator, task)
                        && evaluator.finish();
        task.counters(node).addSpilled(evaluator.spilledBytes());
        return wanted;
    }

    /// @param narrow puts a step before the sorter
    private static boolean sortAll(
            PlanNode.Unary node,
            List<SortKey> keys,
            UnaryOperator<RowConsumer> narrow,
            BatchSink sink,
            Task task) {
        try (ExternalSorter sorter =
                new ExternalSorter(
                        task.workspace(), node.input().types(), keys, task::onEachDriver)) {
            BatchSink collect =
                    batch -> {
                        sorter.add(batch);
                        return true;
                    };
            task.produce(node.input(), narrow.apply(RowConsumer.locked(task.drivers(), collect)));
            boolean wanted = sink.acceptAll(sorter.sorted());
            task.counters(node).addSpilled(sorter.spilledBytes());
            return wanted;
        }
    }

    private static boolean topRows(
            PlanNode.Sort node, int limit, TopKBoundary boundary, BatchSink sink, Task task) {
        PerDriver<TopRows> tops =
                new PerDriver<>(task.drivers(), _ -> new TopRows(node.types(), node.keys(), limit));
        IntFunction<BatchSink> sinks =
                driver ->
                        batch -> {
                            rank(batch, tops.get(driver), boundary);
                            return true;
                        };
        task.produce(
                node.input(),
                new RowConsumer(task.drivers(), sinks, hints(node, limit, boundary, task)));
        TopRows all = tops.get(0);
        tops.all().stream().skip(1).forEach(other -> all.add(other.sorted()));
        Batch sorted = all.sorted();
        return new BatchBuffer().emit(sorted, null, sorted.size(), sink);
    }

    /// Any number of rows may tie, so all that reach the boundary go to a sort that can spill.
    private static boolean topRowsWithTies(
            PlanNode.Sort node, int limit, TopKBoundary boundary, BatchSink sink, Task task) {
        UnaryOperator<BatchSink> withinBoundary =
                sorter -> {
                    TopRows top = new TopRows(node.types(), node.keys(), limit);
                    Selector reaching =
                            (batch, out) -> {
                                rank(batch, top, boundary);
                                return boundary.select(
                                        batch.column(boundary.key().column()), batch.size(), out);
                            };
                    return RowOperators.filtering(reaching, sorter);
                };
        ScanHints hints = hints(node, limit, boundary, task);
        return sortAll(
                node, node.keys(), sorter -> sorter.through(withinBoundary, hints), sink, task);
    }

    private static void rank(Batch batch, TopRows top, TopKBoundary boundary) {
        Batch last = top.add(batch);
        if (last != null) {
            boundary.tighten(last.column(boundary.key().column()).get(0));
        }
    }

    private static ScanHints hints(
            PlanNode.Sort node, int limit, TopKBoundary boundary, Task task) {
        int column = boundary.key().column();
        Expr key = new Expr.Column(column, node.types().get(column));
        return task.query().enabled("top_k_pruning")
                ? ScanHints.NONE.withTopK(new ScanHints.TopK(key, boundary, limit, 0))
                : ScanHints.NONE;
    }
}
