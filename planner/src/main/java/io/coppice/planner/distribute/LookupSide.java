package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.WindowRel;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A table in one side of a join, such that the side's rows for some keys need only the table's rows for those keys:
/// nothing above the table mixes the rows of different keys.
///
/// @param above the way up from the table and its filter
/// @param terms the table's filter
record LookupSide(List<Step> above, ScanRel scan, List<RexNode> terms, List<Probe> probes) {
    /// An expression that must equal one of some outer keys, which are `Rex.outer` values.
    record Probe(RexNode inner, List<RexNode> outerKeys) {}

    /// A node, and which of its inputs has the table.
    record Step(RelNode node, int input) {}

    /// One for each table that some of the probes reach.
    static List<LookupSide> of(RelNode rel, List<Probe> probes) {
        if (probes.isEmpty() || Lists.any(Rels.expressions(rel), LookupSide::mustSeeAllRows)) {
            return List.of();
        }
        if (rel instanceof ScanRel scan) {
            return List.of(new LookupSide(List.of(), scan, List.of(), probes));
        }
        if (rel instanceof LogicalFilter filter && filter.getInput() instanceof ScanRel scan) {
            return List.of(
                    new LookupSide(
                            List.of(), scan, RexTrees.conjuncts(filter.getCondition()), probes));
        }
        List<LookupSide> sides = new ArrayList<>();
        for (int input = 0; input < rel.getInputs().size(); input++) {
            Step step = new Step(rel, input);
            for (LookupSide side : of(rel.getInput(input), below(step, probes))) {
                sides.add(
                        new LookupSide(
                                Lists.append(side.above, step),
                                side.scan,
                                side.terms,
                                side.probes));
            }
        }
        return sides;
    }

    private static boolean mustSeeAllRows(RexNode value) {
        return RexTrees.isVolatile(value) || RexTrees.needsSession(value);
    }

    /// The probes that can be put to the node's input instead.
    private static List<Probe> below(Step step, List<Probe> probes) {
        List<Probe> below = new ArrayList<>();
        for (Probe probe : probes) {
            int column = RexTrees.columnIndex(probe.inner());
            RexNode inner =
                    switch (step.node()) {
                        case LogicalFilter _ -> probe.inner();
                        case LogicalProject project ->
                                RexTrees.substitute(probe.inner(), project.getProjects());
                        case WindowRel window when window.partition.contains(column) ->
                                probe.inner();
                        case AggregateRel aggregate
                                when column >= 0 && column < aggregate.keys.size() ->
                                RexTrees.renumber(probe.inner(), aggregate.keys::get);
                        case JoinRel join when !join.isSemiJoinDone() ->
                                overInput(join, step.input(), probe.inner());
                        default -> null;
                    };
            if (inner != null) {
                below.add(new Probe(inner, probe.outerKeys()));
            }
        }
        return below;
    }

    /// Null unless the value is of that input alone, and the join never pads it.
    private static @Nullable RexNode overInput(JoinRel join, int input, RexNode value) {
        boolean keepsValues =
                join.kind == JoinKind.INNER || (join.kind == JoinKind.LEFT && input == 0);
        ImmutableBitSet columns = input == 0 ? join.leftColumns() : join.rightColumns();
        return keepsValues && columns.contains(RexTrees.columns(value))
                ? RexTrees.shift(value, input == 0 ? 0 : -join.leftWidth())
                : null;
    }

    /// Whether it brings rows together, as an aggregate or a window does.
    boolean groups() {
        return Lists.any(
                above,
                step -> step.node() instanceof AggregateRel || step.node() instanceof WindowRel);
    }

    boolean joins() {
        return Lists.any(above, step -> step.node() instanceof JoinRel);
    }

    /// The table's filter for one outer row.
    List<RexNode> correlatedTerms() {
        return Lists.concat(
                terms, Lists.map(probes, probe -> Rex.in(probe.inner(), probe.outerKeys())));
    }

    /// The side with other rows in the place of its filtered table.
    RelNode over(RelNode rows) {
        RelNode rebuilt = rows;
        for (Step step : above) {
            List<RelNode> inputs = new ArrayList<>(step.node().getInputs());
            inputs.set(step.input(), rebuilt);
            rebuilt = Rels.withInputs(step.node(), inputs);
        }
        return rebuilt;
    }
}
