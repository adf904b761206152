package io.coppice.engine.exec;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.prune.Boundary;
import io.coppice.engine.prune.Hints;
import io.coppice.engine.sort.TopRows;
import io.coppice.engine.spill.ExternalSorter;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.window.WindowEvaluator;
import java.util.List;
import java.util.stream.Stream;

/// Sort, top-N and window.
final class SortOperators {
    /// Beyond this many wanted rows a full sort, which can spill, is used.
    static final int MAX_TOP_ROWS = 100_000;

    private SortOperators() {}

    static boolean sort(PlanNode.Sort node, Demand demand, Task task) {
        long rowsWanted = demand.hints().rowsWanted();
        BatchSink sink = task.paced(demand.sink(0));
        return (rowsWanted <= MAX_TOP_ROWS && !node.keys().isEmpty())
                ? topRows(node, (int) rowsWanted, sink, task)
                : sortAll(node, node.keys(), sink, task);
    }

    static boolean window(PlanNode.Window node, Demand demand, Task task) {
        List<SortKey> keys =
                Stream.concat(
                                node.partition().stream().map(SortKey::ascending),
                                node.order().stream())
                        .toList();
        try (Workspace.Reservation memory = task.workspace().reserve()) {
            WindowEvaluator evaluator =
                    new WindowEvaluator(
                            node,
                            task.bindings().environment(),
                            memory,
                            task::checkpoint,
                            demand.sink(0));
            return sortAll(node, keys, evaluator, task) && evaluator.finish();
        }
    }

    private static boolean sortAll(
            PlanNode.Unary node, List<SortKey> keys, BatchSink sink, Task task) {
        try (ExternalSorter sorter =
                new ExternalSorter(task.workspace(), node.input().types(), keys)) {
            task.produce(
                    node.input(),
                    Demand.locked(
                            task.drivers(),
                            batch -> {
                                sorter.add(batch);
                                return true;
                            }));
            boolean wanted = sorter.emit(sink);
            task.counters(node).addSpilled(sorter.spilledBytes());
            return wanted;
        }
    }

    private static boolean topRows(PlanNode.Sort node, int limit, BatchSink sink, Task task) {
        List<SqlType> types = node.types();
        SortKey first = node.keys().getFirst();
        Boundary boundary = task.boundary(node, first);
        PerDriver<TopRows> tops =
                new PerDriver<>(task.drivers(), _ -> new TopRows(types, node.keys(), limit));
        Hints hints =
                task.query().enabled("top_k_pruning")
                        ? Hints.NONE.withTopK(
                                new Hints.TopK(
                                        new Expr.Column(first.column(), types.get(first.column())),
                                        boundary,
                                        limit,
                                        0))
                        : Hints.NONE;
        task.produce(
                node.input(),
                new Demand(
                        task.drivers(),
                        driver ->
                                batch -> {
                                    Batch last = tops.get(driver).add(batch);
                                    if (last != null) {
                                        boundary.tighten(last.column(first.column()).get(0));
                                    }
                                    return true;
                                },
                        hints));
        TopRows all = tops.get(0);
        tops.all().stream().skip(1).forEach(other -> all.add(other.sorted()));
        Batch sorted = all.sorted();
        return new BatchBuffer().emit(sorted, null, sorted.size(), sink);
    }
}
