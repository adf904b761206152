package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.WorkTableRel;
import io.coppice.planner.estimate.Estimator;
import io.coppice.planner.estimate.Selectivity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Spares an aggregate the groups that the join above it would drop, when a cheap part of the join's other
/// side tells which can matter. That part is computed twice.
///
///     Join(p.key = key)                Join(p.key = key)
///       Join(lines, few p)      =>       Join(lines, few p)
///       Aggregate(key)                   Aggregate(key)
///         many                             SemiJoin(many, few p)
final class AddSemiJoinBelowAggregate extends Rewrite<JoinRel> {
    private static final double MAX_SHARE_KEPT = 0.25;
    private static final double MAX_SHARE_OF_WORK = 0.5;
    private static final double MIN_ROWS = 1000;

    AddSemiJoinBelowAggregate() {
        super(JoinRel.class);
    }

    @Override
    @Nullable RelNode apply(JoinRel join) {
        if (join.isSemiJoinDone() || !join.dropsUnmatchedRight()) {
            return null;
        }
        List<JoinKey> keys =
                Lists.filter(
                        join.keys(),
                        key -> !key.nullsMatch() && RexTrees.columnIndex(key.left()) >= 0);
        RelNode left =
                join.kind == JoinKind.INNER
                        ? reduce(join.getLeft(), Lists.map(keys, JoinKey::swapped), join.getRight())
                        : join.getLeft();
        RelNode right = reduce(join.getRight(), keys, join.getLeft());
        return left.equals(join.getLeft()) && right.equals(join.getRight())
                ? null
                : join.with(left, right).withSemiJoinDone();
    }

    /// The right sides of `keys` read `rel`, and the left sides `other`.
    private static RelNode reduce(RelNode rel, List<JoinKey> keys, RelNode other) {
        RelNode node = rel.stripped();
        if (!(node instanceof LogicalProject
                || node instanceof LogicalFilter
                || node instanceof AggregateRel)) {
            return rel;
        }
        List<JoinKey> below = new ArrayList<>();
        for (JoinKey key : keys) {
            int column = RexTrees.columnIndex(key.right());
            if (column >= 0
                    && RexTrees.columnIndex(key.left()) >= 0
                    && RelProperties.source(rel, column)
                            instanceof RelProperties.Source(var input, int from)) {
                below.add(new JoinKey(key.left(), Rels.column(input, from), false));
            }
        }
        if (below.isEmpty()) {
            return rel;
        }
        if (!(node instanceof AggregateRel aggregate)) {
            return Rels.mapInputs(rel, input -> reduce(input, below, other));
        }
        RelNode fewer = semiJoin(aggregate.input(), Lists.map(below, JoinKey::swapped), other);
        return fewer == null ? rel : Rels.withInputs(rel, List.of(fewer));
    }

    /// Joins with the smallest part of `other` that is worth it, if any.
    private static @Nullable RelNode semiJoin(RelNode many, List<JoinKey> keys, RelNode other) {
        List<JoinKey> deeper = new ArrayList<>();
        Set<RelNode> inputs = new HashSet<>();
        for (JoinKey key : keys) {
            if (RelProperties.source(other, RexTrees.columnIndex(key.right()))
                    instanceof RelProperties.Source(var input, int from)) {
                inputs.add(input);
                deeper.add(new JoinKey(key.left(), Rels.column(input, from), false));
            }
        }
        RelNode smaller =
                inputs.size() == 1 && deeper.size() == keys.size()
                        ? semiJoin(many, deeper, inputs.iterator().next())
                        : null;
        if (smaller != null) {
            return smaller;
        }
        if (!pays(many, keys, other)) {
            return null;
        }
        List<RexNode> terms =
                Lists.map(
                        keys,
                        key ->
                                Rex.equal(
                                        key.left(), RexTrees.shift(key.right(), Rels.width(many))));
        return new JoinRel(JoinKind.SEMI, many, other, Rex.and(terms)).withSemiJoinDone();
    }

    private static boolean pays(RelNode many, List<JoinKey> keys, RelNode other) {
        Estimator estimator = Estimator.in(many);
        return estimator.getRowCount(many) > MIN_ROWS
                && Selectivity.matched(estimator.of(many), estimator.of(other), keys)
                        < MAX_SHARE_KEPT
                && estimator.rowsScanned(other) < MAX_SHARE_OF_WORK * estimator.rowsScanned(many)
                && Rels.isRepeatable(other)
                && !Rels.contains(
                        other, node -> node instanceof SessionRel || node instanceof WorkTableRel);
    }
}
