package io.coppice.engine.exec;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.PlanNode.Aggregate.Stage;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Hash aggregation. Threads aggregate apart and their states are merged, where the calls allow it.
final class AggregateOperator {
    private final PlanNode.Aggregate node;
    private final Task task;

    /// Over this node's own columns, if its groups are what a top-N counts.
    private ScanHints.@Nullable TopK topK;

    AggregateOperator(PlanNode.Aggregate node, Task task) {
        this.node = node;
        this.task = task;
    }

    boolean produce(RowConsumer consumer) {
        topK = countingGroups(consumer.hints().topK());
        ScanHints hints = inputHints(consumer.hints().withTopK(topK));
        BatchSink sink = task.paced(consumer.sink(0));
        if (node.stage() == Stage.PARTIAL) {
            return producePartial(node, hints, sink);
        }
        boolean inTwoStages =
                node.stage() == Stage.WHOLE
                        && (task.drivers() > 1 || SummaryAnswers.canAnswer(node))
                        && node.calls().stream()
                                .allMatch(call -> GroupedStates.stateType(call) != null);
        if (!inTwoStages) {
            Grouping grouping = new Grouping(node, node, task, topK, null);
            task.produce(
                    node.input(), RowConsumer.locked(task.drivers(), grouping).withHints(hints));
            return grouping.finish(sink);
        }
        PlanNode.Aggregate partial = partialStage();
        Grouping merged = new Grouping(finalStage(partial), node, task, topK, null);
        producePartial(partial, hints, merged);
        return merged.finish(sink);
    }

    private boolean producePartial(PlanNode.Aggregate partial, ScanHints hints, BatchSink sink) {
        BatchSink oneAtATime = RowConsumer.locked(task.drivers(), sink).sink(0);
        PerDriver<Grouping> groupings =
                new PerDriver<>(
                        task.drivers(), _ -> new Grouping(partial, node, task, topK, oneAtATime));
        SummaryAnswers answers =
                SummaryAnswers.canAnswer(partial) && task.query().enabled("chunk_pruning")
                        ? new SummaryAnswers(partial)
                        : null;
        boolean wanted =
                task.produce(
                        node.input(),
                        new RowConsumer(
                                task.drivers(),
                                groupings::get,
                                answers == null ? hints : ScanHints.answeredBy(answers)));
        if (answers != null) {
            Grouping combined = new Grouping(finalStage(partial), node, task, null, null);
            groupings.all().forEach(grouping -> grouping.finish(combined));
            answers.emit(combined);
            return combined.finish(sink);
        }
        groupings.get(0);
        return wanted && groupings.all().stream().allMatch(grouping -> grouping.finish(sink));
    }

    /// Leaving out the rows of a key leaves out just that group.
    private ScanHints inputHints(ScanHints above) {
        List<SqlType> types = node.input().types();
        ScanHints hints =
                above.map(column -> column < node.keys().size() ? keyColumn(types, column) : null);
        ScanHints.TopK below = hints.topK();
        if (below == null) {
            return hints;
        }
        // The input's rows are not groups, so only an earlier stage of this aggregate may count
        // them.
        return hints.withTopK(
                node.stage() == Stage.FINAL
                        ? new ScanHints.TopK(
                                below.key(),
                                below.boundary(),
                                below.rowsNeeded(),
                                node.keys().size())
                        : below.uncounted());
    }

    private Expr.Column keyColumn(List<SqlType> types, int column) {
        return new Expr.Column(node.keys().get(column), types.get(node.keys().get(column)));
    }

    private ScanHints.@Nullable TopK countingGroups(ScanHints.@Nullable TopK above) {
        int width = node.keys().size();
        boolean counts =
                above != null
                        && above.rowsNeeded() > 0
                        && width > 0
                        && above.key().columns().length() <= width
                        && (above.groupingWidth() == 0 || above.groupingWidth() == width);
        return counts ? above : null;
    }

    private PlanNode.Aggregate partialStage() {
        List<AggregateCall> calls = node.calls().stream().map(GroupedStates::partialCall).toList();
        return new PlanNode.Aggregate(node.input(), node.keys(), calls, Stage.PARTIAL);
    }

    private PlanNode.Aggregate finalStage(PlanNode.Aggregate partial) {
        int keys = node.keys().size();
        List<AggregateCall> calls =
                IntStream.range(0, node.calls().size())
                        .mapToObj(i -> mergingCall(i, keys))
                        .toList();
        return new PlanNode.Aggregate(
                partial, IntStream.range(0, keys).boxed().toList(), calls, Stage.FINAL);
    }

    private AggregateCall mergingCall(int i, int keys) {
        return AggregateCall.of(
                node.calls().get(i).signature(), List.of(keys + i), node.calls().get(i).type());
    }
}
