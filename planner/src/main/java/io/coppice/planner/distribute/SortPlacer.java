package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Sorts and limits in one task. Under a LIMIT each shard first keeps only the rows that could be needed.
///
///     Limit(10, offset 5)
///       Sort
///         Gather
///           Limit(15)
///             Sort
record SortPlacer(Distributor distributor, SortRel sort) {
    private static final Expr NONE = EngineExpressions.lower(SortRel.NONE);
    private static final double UNKNOWN_LIMIT = 100;

    PlacedNode place() {
        boolean trims =
                !RexTrees.isNullConstant(sort.count)
                        && Rels.expressions(sort).stream().noneMatch(SortPlacer::mustRunOnce);
        PlacedNode ordered =
                trims ? byIndex(distributor, sort.input(), sort.keys, sort.end()) : null;
        PlacedNode input =
                distributor.fitFor(
                        sort,
                        ordered != null
                                ? ordered
                                : trims ? withFirstGroupsOnly() : distributor.place(sort.input()));
        if (input.placement().isWhole()) {
            return limit(ordered != null ? input : sorted(input, sort.keys));
        }
        PlacedNode sent =
                trims
                        ? first(ordered != null ? input : sorted(input, sort.keys), tieColumns())
                        : input;
        return limit(sorted(distributor.exchanges.gather(sent), sort.keys));
    }

    private static boolean mustRunOnce(RexNode value) {
        return RexTrees.isVolatile(value) || RexTrees.needsSession(value);
    }

    static PlacedNode sorted(PlacedNode input, List<SortKey> keys) {
        return keys.isEmpty() ? input : input.under(new PlanNode.Sort(input.node(), keys));
    }

    private List<Integer> tieColumns() {
        return sort.withTies ? Lists.map(sort.keys, SortKey::column) : List.of();
    }

    private PlacedNode limit(PlacedNode input) {
        return !sort.limits()
                ? input
                : input.under(
                        new PlanNode.Limit(
                                input.node(),
                                EngineExpressions.lower(sort.offset),
                                EngineExpressions.lower(sort.count),
                                tieColumns()));
    }

    private PlacedNode first(PlacedNode input, List<Integer> ties) {
        return input.under(
                new PlanNode.Limit(
                        input.node(),
                        NONE,
                        EngineExpressions.lower(Simplifier.simplify(sort.end())),
                        ties));
    }

    /// The rows of `rel`, in order within each task, if it is a filtered table with a suitable index.
    static @Nullable PlacedNode byIndex(
            Distributor distributor, RelNode rel, List<SortKey> order, RexNode wanted) {
        if (order.isEmpty() || Rels.expressions(rel).stream().anyMatch(SortPlacer::mustRunOnce)) {
            return null;
        }
        if (rel instanceof LogicalProject project) {
            List<SortKey> below =
                    CallColumns.renumber(
                            order,
                            column -> RexTrees.columnIndex(project.getProjects().get(column)));
            PlacedNode input =
                    below.stream().anyMatch(key -> key.column() < 0)
                            ? null
                            : byIndex(distributor, project.getInput(), below, wanted);
            return input == null ? null : input.project(Distributor.lower(project.getProjects()));
        }
        RexNode known = Simplifier.simplify(distributor.estimator.values().withLiterals(wanted));
        double rows =
                RexTrees.constant(known) instanceof Expr.Constant(_, Long count)
                        ? count.doubleValue()
                        : UNKNOWN_LIMIT;
        return (rel instanceof LogicalFilter filter ? filter.getInput() : rel)
                        instanceof ScanRel scan
                ? distributor.scans.placeInOrder(
                        scan,
                        rel instanceof LogicalFilter filter
                                ? RexTrees.conjuncts(filter.getCondition())
                                : List.of(),
                        order,
                        rows)
                : null;
    }

    /// The input. If it is an aggregate ordered by a group key, each shard sends only its first groups and those that tie
    /// with them. Other groups may then be incomplete, but enough complete ones come before them, and the
    /// same trimming of the merged groups drops them before anything is computed from them.
    private PlacedNode withFirstGroupsOnly() {
        RelNode input = sort.input();
        List<RexNode> columns =
                input instanceof LogicalProject project
                        ? project.getProjects()
                        : Rels.columns(input);
        if (!((input instanceof LogicalProject project ? project.getInput() : input)
                        instanceof AggregateRel aggregate)
                || !aggregate.isBuiltIn()
                || aggregate.calls.stream().anyMatch(AggregateCall::distinct)
                || columns.stream().anyMatch(SortPlacer::mustRunOnce)) {
            return distributor.place(input);
        }
        List<SortKey> leading =
                CallColumns.renumber(sort.keys, column -> RexTrees.columnIndex(columns.get(column)))
                        .stream()
                        .takeWhile(key -> key.column() >= 0 && key.column() < aggregate.keys.size())
                        .toList();
        if (leading.isEmpty()) {
            return distributor.place(input);
        }
        PlacedNode rows = distributor.input(aggregate);
        PlacedNode groups =
                AggregatePlacer.stage(
                        rows, aggregate.keys, aggregate.calls, PlanNode.Aggregate.Stage.WHOLE);
        if (!rows.placement().keepsTogether(aggregate.keys)) {
            UnaryOperator<PlacedNode> trim =
                    all -> first(sorted(all, leading), Lists.map(leading, SortKey::column));
            groups =
                    trim.apply(
                            new AggregatePlacer(distributor, aggregate)
                                    .merge(trim.apply(groups), false));
        }
        return groups.project(Distributor.lower(columns));
    }
}
