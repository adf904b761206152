package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Brings a condition into the form of [Simplifier#conjuncts], and gives its pinned terms a filter of their own, so
/// that the others can move.
///
///     Filter(random() < 0.5 AND 2 < a)        Filter(random() < 0.5)
///       input                            =>     Filter(a > 2)
///                                                 input
final class SimplifyFilter extends Rewrite<LogicalFilter> {
    SimplifyFilter() {
        super(LogicalFilter.class);
    }

    @Override
    @Nullable RelNode apply(LogicalFilter filter) {

        List<RexNode> terms = Simplifier.conjuncts(filter.getCondition());
        List<RexNode> movable = Lists.filter(terms, FilterTerms::isMovable);
        boolean mixed = !movable.isEmpty() && movable.size() < terms.size();
        if (!mixed && RexTrees.areIdentical(terms, RexTrees.conjuncts(filter.getCondition()))) {
            return null;
        }
        return Rels.filter(Rels.filter(filter.getInput(), movable), Lists.except(terms, movable));
    }
}
