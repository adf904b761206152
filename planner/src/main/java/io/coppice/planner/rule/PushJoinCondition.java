package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Simplifies a join's condition, and filters a side by the terms that read it alone, unless the join gives that
/// side's unmatched rows.
///
///     Join(a.id = b.id AND b.x > 5)        Join(a.id = b.id)
///       a                             =>     a
///       b                                    Filter(x > 5, b)
final class PushJoinCondition extends Rewrite<JoinRel> {
    PushJoinCondition() {
        super(JoinRel.class);
    }

    @Override
    @Nullable RelNode apply(JoinRel join) {

        if (join.kind == JoinKind.MARK_IN) {
            return null;
        }
        List<RexNode> terms = Simplifier.conjuncts(join.getCondition());
        List<RexNode> onLeft =
                join.dropsUnmatchedLeft()
                        ? FilterTerms.within(terms, join.leftColumns())
                        : List.of();
        List<RexNode> others = Lists.except(terms, onLeft);
        List<RexNode> onRight =
                join.dropsUnmatchedRight()
                        ? FilterTerms.within(others, join.rightColumns())
                        : List.of();
        List<RexNode> staying = Lists.except(others, onRight);
        return RexTrees.areIdentical(staying, join.conjuncts())
                ? null
                : FilterTerms.filterInputs(join.withCondition(Rex.and(staying)), onLeft, onRight);
    }
}
