package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Lets a condition pass one that must stay where it was written. A row is kept if it passes both, in either order.
///
///     Filter(a > 2)                      Filter(random() < 0.5)
///       Filter(random() < 0.5)      =>     Filter(a > 2)
///         input                              input
final class PushFilterThroughPinnedFilter extends FilterRewrite<LogicalFilter> {

    PushFilterThroughPinnedFilter() {
        super(LogicalFilter.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, LogicalFilter below) {

        // Its movable terms go first, since they may guard these against errors.
        if (Lists.any(RexTrees.conjuncts(below.getCondition()), FilterTerms::isMovable)) {
            return null;
        }
        return Rels.filter(Rels.filter(below.getInput(), terms), below.getCondition());
    }
}
