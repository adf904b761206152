package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.WorkTableRel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.jspecify.annotations.Nullable;

/// Spares an aggregate the groups that the join above it would drop, when a cheap part of the join's other
/// side tells which can matter. That part is computed twice.
///
///     Join(p.key = key)                Join(p.key = key)
///       Join(lines, few p)      =>       Join(lines, few p)
///       Aggregate(key)                   Aggregate(key)
///         many                             SemiJoin(many, few p)
record AggregateReduction(Estimator estimator) {
    private static final double MAX_SHARE_KEPT = 0.25;
    private static final double MAX_SHARE_OF_WORK = 0.5;
    private static final double MIN_ROWS = 1000;

    RelNode apply(RelNode original) {
        RelNode rel = Rels.mapInputs(original, this::apply);
        if (!(rel instanceof JoinRel join)
                || join.kind == JoinKind.FULL
                || join.kind == JoinKind.MARK_IN) {
            return rel;
        }
        List<JoinKey> keys =
                Lists.filter(
                        JoinKey.all(join.conjuncts(), join.leftWidth()),
                        key -> !key.nullsMatch() && RexTrees.columnIndex(key.left()) >= 0);
        return join.with(
                join.kind == JoinKind.INNER
                        ? reduce(join.getLeft(), Lists.map(keys, JoinKey::swapped), join.getRight())
                        : join.getLeft(),
                reduce(join.getRight(), keys, join.getLeft()));
    }

    /// The right sides of `keys` read `rel`, and the left sides `other`.
    private RelNode reduce(RelNode rel, List<JoinKey> keys, RelNode other) {
        if (!(rel instanceof LogicalProject
                || rel instanceof LogicalFilter
                || rel instanceof AggregateRel)) {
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
        return below.isEmpty()
                ? rel
                : Rels.mapInputs(
                        rel,
                        input ->
                                rel instanceof AggregateRel
                                        ? Objects.requireNonNullElse(
                                                semiJoin(
                                                        input,
                                                        Lists.map(below, JoinKey::swapped),
                                                        other),
                                                input)
                                        : reduce(input, below, other));
    }

    /// Joins with the smallest part of `other` that is worth it, if any.
    private @Nullable RelNode semiJoin(RelNode many, List<JoinKey> keys, RelNode other) {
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
        boolean worthIt =
                estimator.of(many).rows() > MIN_ROWS
                        && Selectivity.matched(estimator.of(many), estimator.of(other), keys)
                                < MAX_SHARE_KEPT
                        && estimator.rowsScanned(other)
                                < MAX_SHARE_OF_WORK * estimator.rowsScanned(many)
                        && Rels.isRepeatable(other)
                        && !Rels.contains(
                                other,
                                node -> node instanceof SessionRel || node instanceof WorkTableRel);
        return worthIt
                ? new JoinRel(
                        JoinKind.SEMI,
                        many,
                        other,
                        Rex.and(
                                Lists.map(
                                        keys,
                                        key ->
                                                Rex.equal(
                                                        key.left(),
                                                        RexTrees.shift(
                                                                key.right(), Rels.width(many))))))
                : null;
    }
}
