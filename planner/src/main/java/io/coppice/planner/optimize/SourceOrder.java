package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Keeps the order of a sorted subquery through the subqueries that are run for each of its rows. SQL
/// does not promise it, but PostgreSQL gives it and queries for a page of rows count on it.
///
///     Project((SELECT ...))          Sort(key)
///       Sort(key)              =>      Project((SELECT ...), key)
///                                        Sort(key)
///
/// @param rel the rows, with the sort's keys as further columns
/// @param disturbed whether a join will come between them and the sort
record SourceOrder(RelNode rel, List<SortKey> keys, boolean disturbed) {
    static RelNode restore(RelNode rel) {
        SourceOrder order = of(rel, UnaryOperator.identity());
        if (order == null || !order.disturbed) {
            return rel;
        }
        int width = Rels.width(rel);
        return Rels.trim(
                SortRel.sorted(
                        order.rel, Lists.generate(order.keys.size(), i -> keyAt(i, order, width))),
                width);
    }

    /// Locks the rows of a sorted subquery in its order, so that a LIMIT takes its first ones.
    static RelNode lockInOrder(LockRel lock) {
        // The lock sorts the rows itself, perhaps by an index.
        SourceOrder order =
                of(
                        lock.input(),
                        sort ->
                                sort instanceof SortRel whole && !whole.limits()
                                        ? whole.input()
                                        : sort);
        if (order == null) {
            return lock;
        }
        int width = Rels.width(lock);
        List<SortKey> keys = Lists.generate(order.keys.size(), i -> keyAt(i, order, width));
        return Rels.trim(
                SortRel.sorted(new LockRel(order.rel, lock.locks, keys, lock.limit, false), keys),
                width);
    }

    private static SortKey keyAt(int i, SourceOrder order, int width) {
        return new SortKey(
                width + i, order.keys.get(i).descending(), order.keys.get(i).nullsFirst());
    }

    /// @param rowsOf gives what is to stand in the place of the sort
    private static @Nullable SourceOrder of(RelNode rel, UnaryOperator<RelNode> rowsOf) {
        if (rel instanceof SortRel sort && !sort.keys.isEmpty()) {
            return new SourceOrder(
                    Rels.extend(
                            rowsOf.apply(sort),
                            Lists.map(sort.keys, key -> Rels.column(sort, key.column()))),
                    sort.keys,
                    false);
        }
        SourceOrder below =
                rel instanceof LogicalProject
                                || rel instanceof LogicalFilter
                                || rel instanceof LateralRel
                                || CheckRel.isBarrier(rel)
                        ? of(rel.getInput(0), rowsOf)
                        : null;
        return below == null
                ? null
                : new SourceOrder(
                        below.under(rel),
                        below.keys,
                        below.disturbed
                                || rel instanceof LateralRel
                                || RexTrees.containsAny(
                                        Rels.expressions(rel), SourceOrder::becomesJoin));
    }

    private static boolean becomesJoin(RexNode node) {
        return RexTrees.callKind(node) instanceof CallKind.Subquery
                && !RexTrees.operands(node).isEmpty();
    }

    private RelNode under(RelNode parent) {
        int width = Rels.width(rel) - keys.size();
        List<RexNode> carried = Rels.columns(rel).subList(width, Rels.width(rel));
        return switch (parent) {
            case LogicalProject project ->
                    Rels.project(rel, Lists.concat(project.getProjects(), carried));
            case LateralRel lateral -> {
                IntUnaryOperator place = column -> column < width ? column : column + keys.size();
                RelNode joined =
                        new LateralRel(
                                lateral.kind,
                                rel,
                                lateral.right,
                                lateral.arguments,
                                RexTrees.renumber(lateral.condition, place));
                yield Rels.project(
                        joined,
                        Lists.concat(
                                Lists.map(
                                        Rels.columns(lateral),
                                        column -> RexTrees.renumber(column, place)),
                                carried));
            }
            case CheckRel _ -> CheckRel.barrier(rel);
            default -> Rels.filter(rel, Rels.expressions(parent));
        };
    }
}
