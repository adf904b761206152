package io.coppice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.estimate.Estimator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Brings each partition of a window together. If only the first ranks are kept, each shard first drops
/// the rows that rank too low among its own, since they can only rank lower among all.
record WindowPlacer(Distributor distributor, WindowRel window) {
    private static final Set<WindowCall.Kind> RANKS =
            EnumSet.of(
                    WindowCall.Kind.ROW_NUMBER, WindowCall.Kind.RANK, WindowCall.Kind.DENSE_RANK);

    /// Ranking twice pays if partitions are this many times larger than what is kept of them.
    private static final double MIN_REDUCTION = 16;

    PlacedNode place() {
        return over(distributor.input(window));
    }

    /// The input of a filter, if that is a ranking of which the filter keeps only the first rows.
    static @Nullable PlacedNode placeFirstRanks(Distributor distributor, LogicalFilter filter) {
        RelNode input = filter.getInput();
        List<RexNode> columns =
                input instanceof LogicalProject project
                        ? project.getProjects()
                        : Rels.columns(input);
        if (!((input instanceof LogicalProject ? input.getInput(0) : input)
                        instanceof WindowRel window)
                || !columns.stream().allMatch(RexInputRef.class::isInstance)
                || !window.calls.stream().allMatch(WindowPlacer::isRank)) {
            return null;
        }
        for (RexNode term :
                RexTrees.conjuncts(RexTrees.substitute(filter.getCondition(), columns))) {
            Comparison comparison = RexTrees.comparison(term);
            int call =
                    comparison == null
                            ? -1
                            : RexTrees.columnIndex(RexTrees.operand(term, 0))
                                    - Rels.width(window.input());
            if (call >= 0
                    && !requireNonNull(comparison).holds(1)
                    && RexTrees.constant(RexTrees.operand(term, 1))
                            instanceof Expr.Constant(_, Long last)
                    && last > 0) {
                return new WindowPlacer(distributor, window)
                        .firstRanks((WindowCall.Builtin) window.calls.get(call), last)
                        .project(Distributor.lower(columns));
            }
        }
        return null;
    }

    private static boolean isRank(WindowCall call) {
        return call instanceof WindowCall.Builtin builtin && RANKS.contains(builtin.kind());
    }

    private PlacedNode firstRanks(WindowCall.Builtin rank, long last) {
        if (window.partition.isEmpty()
                && !window.order.isEmpty()
                && rank.kind() != WindowCall.Kind.DENSE_RANK) {
            return over(
                    distributor.place(
                            new SortRel(
                                    window.input(),
                                    window.order,
                                    SortRel.NONE,
                                    Rex.int8(last),
                                    rank.kind() == WindowCall.Kind.RANK)));
        }
        PlacedNode rows = distributor.input(window);
        Estimator estimator = distributor.estimator;
        double kept =
                (double) last
                        * estimator
                                .of(new AggregateRel(window.input(), window.partition, List.of()))
                                .rows();
        if (rows.placement().keepsTogether(window.partition)
                || kept * MIN_REDUCTION > estimator.of(window.input()).rows()) {
            return over(rows);
        }
        PlanNode first =
                new PlanNode.Filter(
                        new PlanNode.Window(
                                rows.node(), window.partition, window.order, List.of(rank)),
                        new Expr.Compare(
                                Comparison.LESS_OR_EQUAL,
                                new Expr.Column(rows.width(), SqlType.INT8),
                                new Expr.Constant(SqlType.INT8, last)));
        return over(rows.under(first).project(rows.columns()));
    }

    private PlacedNode over(PlacedNode rows) {
        PlacedNode together =
                distributor.exchanges.bringTogether(
                        rows, window.partition, distributor.estimator.of(window.input())::distinct);
        return together.under(
                new PlanNode.Window(together.node(), window.partition, window.order, window.calls));
    }
}
