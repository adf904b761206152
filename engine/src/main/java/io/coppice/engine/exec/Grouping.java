package io.coppice.engine.exec;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.aggregate.AggregateContext;
import io.coppice.engine.aggregate.GroupedRows;
import io.coppice.engine.expr.Evaluator;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.sort.TopRows;
import io.coppice.engine.spill.HashPartitions;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// One thread's hash aggregation, within its memory.
///
/// When memory runs out, a partial stage passes its groups on and starts again. Any other stage goes
/// on with the groups that it has, and puts the rows of new ones on disk for later rounds.
final class Grouping implements BatchSink {
    /// A partial stage is judged at so many groups, by the share of its rows that started one.
    private static final int TRIAL_GROUPS = 1 << 18;

    private static final double FUTILE_SHARE = 0.85;

    /// After a failed trial it keeps only a table that fits the processor's cache.
    private static final int CACHED_GROUPS = 1 << 12;

    /// Groups by code are passed on whenever a dictionary ends. That pays only while it is the strings that make them many.
    private static final int MAX_GROUPS_PER_STRING = 4;

    private final PlanNode.Aggregate stage;
    private final PlanNode planned;
    private final Task task;
    private final List<SqlType> inputTypes;
    private final @Nullable BatchSink earlyOutput;
    private final Workspace.Reservation memory;
    private final ScanHints.@Nullable TopK topK;
    private @Nullable Consumer<Batch> newGroupWatcher;
    private GroupedRows groups;
    private @Nullable HashPartitions deferred;
    private int depth;
    private long rowsSeen;
    private boolean failedTrial;

    /// Whether strings are grouped by their codes, and hashed only by the next stage.
    private boolean byCode;

    /// @param planned the node that the work is counted for
    /// @param topK over the stage's columns
    /// @param earlyOutput for a partial stage
    Grouping(
            PlanNode.Aggregate stage,
            PlanNode planned,
            Task task,
            ScanHints.@Nullable TopK topK,
            @Nullable BatchSink earlyOutput) {
        this.stage = stage;
        this.planned = planned;
        this.task = task;
        this.earlyOutput = earlyOutput;
        inputTypes = stage.input().types();
        memory = task.workspace().reserve();
        byCode = earlyOutput != null && topK == null && task.repartitionsInProcess(stage);
        groups = noGroups();
        this.topK = topK;
        newGroupWatcher = topK == null ? null : tightener(topK);
    }

    @Override
    public boolean accept(Batch batch) {
        if (deferred != null) {
            Batch rest = groups.addKnown(batch);
            deferred.add(rest, rest.select(stage.keys()));
            memory.require(groups.retainedBytes(), "The state of an aggregate");
            return true;
        }
        if (failedTrial && earlyOutput != null && stage.calls().isEmpty()) {
            return earlyOutput.accept(batch.select(stage.keys()));
        }
        if (byCode && !groups.continuesWith(batch) && !startAgain(requireNonNull(earlyOutput))) {
            return false;
        }
        groups.add(batch);
        if (newGroupWatcher != null) {
            newGroupWatcher.accept(groups.newGroupRows(batch.select(stage.keys())));
        }
        if (stage.keys().isEmpty() || depth == HashPartitions.MAX_DEPTH) {
            memory.require(groups.retainedBytes(), "The state of an aggregate");
        } else if (isFutile(batch.size()) || !memory.tryHold(groups.retainedBytes())) {
            // A group that is met again would be counted twice.
            newGroupWatcher = null;
            if (earlyOutput != null) {
                return emitGroups(earlyOutput);
            }
            deferred = new HashPartitions(task.workspace(), inputTypes, depth);
        }
        return true;
    }

    private boolean startAgain(BatchSink sink) {
        byCode =
                groups.groupCount()
                        <= CACHED_GROUPS + (long) MAX_GROUPS_PER_STRING * groups.stringCount();
        rowsSeen = 0;
        return emitGroups(sink);
    }

    /// Whether this is a partial stage that should pass its groups on, as it hardly shrinks its input.
    private boolean isFutile(int newRows) {
        rowsSeen += newRows;
        int count = groups.groupCount();
        failedTrial |= count >= TRIAL_GROUPS && count > FUTILE_SHARE * (double) rowsSeen;
        return earlyOutput != null && failedTrial && count >= CACHED_GROUPS;
    }

    /// Passes on all groups.
    boolean finish(BatchSink sink) {
        boolean wanted = emitGroups(sink);
        if (deferred == null) {
            return wanted;
        }
        try (HashPartitions partitions = deferred) {
            task.counters(planned).addSpilled(partitions.sizeBytes());
            for (int partition = 0; wanted && partition < HashPartitions.COUNT; partition++) {
                Grouping round = new Grouping(stage, planned, task, topK, null);
                round.depth = depth + 1;
                partitions.file(partition).replay(task.paced(round));
                wanted = round.finish(sink);
            }
        }
        return wanted;
    }

    private boolean emitGroups(BatchSink sink) {
        GroupedRows finished = groups;
        groups = noGroups();
        try (memory) {
            return finished.emit(topK == null ? sink : withinBoundary(topK, sink));
        }
    }

    private GroupedRows noGroups() {
        return new GroupedRows(
                stage,
                inputTypes,
                new AggregateContext(
                        task.bindings().environment(),
                        task.workspace(),
                        task::checkpoint,
                        bytes -> task.counters(planned).addSpilled(bytes)),
                byCode);
    }

    /// Groups past the boundary may have missed rows, so nothing is to be computed from them.
    private BatchSink withinBoundary(ScanHints.TopK ranking, BatchSink sink) {
        Evaluator key = Evaluators.compile(ranking.key(), task.bindings());
        return RowOperators.filtering(
                (batch, out) -> ranking.boundary().select(key.evaluate(batch), batch.size(), out),
                sink);
    }

    /// Moves a top-N boundary on a grouping column as soon as enough groups have reached it.
    private Consumer<Batch> tightener(ScanHints.TopK ranking) {
        UnaryOperator<Batch> key = Evaluators.projection(List.of(ranking.key()), task.bindings());
        TopRows best =
                new TopRows(
                        List.of(ranking.key().type()),
                        List.of(ranking.boundary().key().onColumn(0)),
                        (int) ranking.rowsNeeded());
        return newGroups -> {
            Batch last = best.add(key.apply(newGroups));
            if (last != null) {
                ranking.boundary().tighten(last.column(0).get(0));
            }
        };
    }
}
