package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A rule that filters the inputs of a join by what their rows must meet in order to match. Each term is added once.
abstract class FilterDerivation extends Rewrite<JoinRel> {
    /// One input of a join, as a derivation sees it.
    ///
    /// @param offset the number that the join's condition has for its first column
    /// @param keys whose left sides read this input, and whose right sides the `other`
    record Side(RelNode rel, int offset, List<JoinKey> keys, RelNode other) {}

    FilterDerivation() {
        super(JoinRel.class);
    }

    /// Terms over the side's own columns.
    abstract List<RexNode> derive(JoinRel join, Side side);

    @Override
    final @Nullable RelNode apply(JoinRel join) {
        RelNode left = join.getLeft();
        RelNode right = join.getRight();
        List<RexNode> onLeft =
                join.dropsUnmatchedLeft()
                        ? newTerms(join, new Side(left, 0, join.keys(), right))
                        : List.of();
        List<JoinKey> swapped = Lists.map(join.keys(), JoinKey::swapped);
        List<RexNode> onRight =
                join.dropsUnmatchedRight()
                        ? newTerms(join, new Side(right, join.leftWidth(), swapped, left))
                        : List.of();
        if (onLeft.isEmpty() && onRight.isEmpty()) {
            return null;
        }
        return FilterTerms.filterInputs(
                join.havingDerived(Lists.concat(onLeft, onRight)), onLeft, onRight);
    }

    private List<RexNode> newTerms(JoinRel join, Side side) {
        List<RexNode> terms =
                Lists.map(derive(join, side), term -> RexTrees.shift(term, side.offset()));
        return Lists.filter(terms, term -> !join.derived.contains(term));
    }
}
