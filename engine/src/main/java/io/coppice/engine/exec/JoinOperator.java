package io.coppice.engine.exec;

import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.join.JoinProber;
import io.coppice.engine.join.JoinTable;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.spill.HashPartitions;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Builds a join's table, tells the probe side what it holds, and streams that side through it.
/// If the table does not fit, both sides are partitioned on disk and joined part by part.
final class JoinOperator {
    /// @param profiles of the nodes that made it, for the tasks that did not run them
    private record SharedBuild(
            BuildSide side, Task builder, List<QueryProfile.NodeProfile> profiles) {}

    private final PlanNode.Join join;
    private final Task task;
    private final List<SqlType> probeTypes;

    JoinOperator(PlanNode.Join join, Task task) {
        this.join = join;
        this.task = task;
        probeTypes = join.probe().types();
    }

    boolean produce(RowConsumer consumer) {
        if (task.isSameForAllTasks(join.build())) {
            return joinWith(sharedBuild(), consumer);
        }
        if (task.isSameInEveryRound(join.build())) {
            return joinWith(
                    task.kept(join, BuildSide.class, () -> build(ScanHints.NONE)), consumer);
        }
        try (BuildSide side = build(buildHints(consumer.hints()))) {
            return joinWith(side, consumer);
        }
    }

    BuildSide build(ScanHints hints) {
        BuildSide side = new BuildSide(join, task, 0);
        task.produce(join.build(), RowConsumer.locked(task.drivers(), side).withHints(hints));
        return side.finish();
    }

    /// It lives as long as the query.
    private BuildSide sharedBuild() {
        List<PlanNode> nodes = join.build().preorder();
        SharedBuild shared = task.shared(join, SharedBuild.class, () -> buildShared(nodes));
        for (int i = 0; shared.builder() != task && i < nodes.size(); i++) {
            task.counters(nodes.get(i)).adopt(shared.profiles().get(i));
        }
        return shared.side();
    }

    private SharedBuild buildShared(List<PlanNode> nodes) {
        return new SharedBuild(
                build(ScanHints.NONE),
                task,
                nodes.stream().map(node -> task.counters(node).profile()).toList());
    }

    private boolean joinWith(BuildSide side, RowConsumer consumer) {
        if (side.matchesNothing() && !join.kind().needsUnmatchedProbeRows()) {
            task.skip(join.probe());
            return probe(side, consumer, _ -> true);
        }
        ScanHints hints = probeHints(side, consumer.hints());
        return probe(
                side, consumer, probing -> task.produce(join.probe(), probing.withHints(hints)));
    }

    /// @param probeRows pushes the probe side to a demand
    boolean probe(BuildSide side, RowConsumer consumer, Predicate<RowConsumer> probeRows) {
        return probe(side, side.facts(), consumer, probeRows);
    }

    private boolean probe(
            BuildSide side,
            JoinProber.BuildFacts facts,
            RowConsumer consumer,
            Predicate<RowConsumer> probeRows) {
        List<JoinTable> tables = side.tables();
        if (tables.isEmpty()) {
            return probeByPartition(side, facts, consumer, probeRows);
        }
        boolean[] matched =
                new boolean[join.kind().tracksBuildRows() ? tables.getFirst().rows().size() : 0];
        JoinProber.Shared shared =
                new JoinProber.Shared(
                        join, tables, facts, task.bindings(), task::checkpoint, matched);
        return probeRows.test(
                        consumer.through(sink -> new JoinProber(shared, sink), ScanHints.NONE))
                && (matched.length == 0
                        || new JoinProber(shared, task.paced(consumer.sink(0))).emitBuildRows());
    }

    private boolean probeByPartition(
            BuildSide side,
            JoinProber.BuildFacts facts,
            RowConsumer consumer,
            Predicate<RowConsumer> probeRows) {
        UnaryOperator<Batch> keys =
                Evaluators.projection(
                        join.keys().stream().map(PlanNode.Join.Key::probe).toList(),
                        task.bindings());
        try (HashPartitions probes =
                new HashPartitions(task.workspace(), probeTypes, side.depth())) {
            var _ =
                    probeRows.test(
                            RowConsumer.locked(
                                    task.drivers(),
                                    batch -> {
                                        probes.add(batch, keys.apply(batch));
                                        return true;
                                    }));
            task.counters(join).addSpilled(probes.sizeBytes() + side.partitions().sizeBytes());
            return IntStream.range(0, HashPartitions.COUNT)
                    .allMatch(partition -> joinPartition(partition, side, facts, consumer, probes));
        }
    }

    private boolean joinPartition(
            int partition,
            BuildSide side,
            JoinProber.BuildFacts facts,
            RowConsumer consumer,
            HashPartitions probes) {
        try (BuildSide part = new BuildSide(join, task, side.depth() + 1)) {
            side.partitions().file(partition).replay(task.paced(part));
            return probe(
                    part.finish(),
                    facts,
                    consumer,
                    probing -> probes.file(partition).replay(task.paced(probing.sink(0))));
        }
    }

    /// Leaving a row out must not turn a matched build row into an unmatched one.
    ScanHints hintsForProbe(ScanHints above) {
        return join.kind().tracksBuildRows()
                ? ScanHints.NONE
                : above.throughFilter(output -> probeColumn(join.outputs().get(output)));
    }

    /// A probe row may be left out if its own values, or its key, show that it gives no useful row.
    private ScanHints probeHints(BuildSide side, ScanHints above) {
        ScanHints hints = hintsForProbe(above);
        if (side.tables().size() != 1
                || join.kind().needsUnmatchedProbeRows()
                || !task.query().enabled("join_pruning")) {
            return hints;
        }
        for (int key = 0; key < join.keys().size(); key++) {
            int column = ScanHints.columnOf(join.keys().get(key).probe());
            if (column >= 0 && !join.keys().get(key).nullsMatch()) {
                hints = hints.with(new ScanHints.JoinKey(column, side.filterOn(key)));
            }
        }
        return hints;
    }

    /// Filters from the joins above reach the build side too, directly or by an equal key.
    private ScanHints buildHints(ScanHints above) {
        JoinKind kind = join.kind();
        boolean givesOwnValues =
                kind == JoinKind.INNER
                        || kind == JoinKind.RIGHT_SEMI
                        || kind == JoinKind.RIGHT_ANTI;
        return above.withTopK(null)
                .throughFilter(
                        output -> {
                            int column = join.outputs().get(output);
                            if (column >= probeTypes.size()) {
                                SqlType type = join.types().get(output);
                                return givesOwnValues
                                        ? new Expr.Column(column - probeTypes.size(), type)
                                        : null;
                            }
                            return kind.tracksBuildRows() || kind == JoinKind.MARK_IN
                                    ? null
                                    : buildKeyFor(column);
                        });
    }

    private @Nullable Expr buildKeyFor(int column) {
        return join.keys().stream()
                .filter(key -> ScanHints.columnOf(key.probe()) == column)
                .map(PlanNode.Join.Key::build)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Expr probeColumn(int column) {
        return column < probeTypes.size() ? new Expr.Column(column, probeTypes.get(column)) : null;
    }
}
