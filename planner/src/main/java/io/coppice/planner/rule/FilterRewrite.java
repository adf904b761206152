package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A rule for a filter that may move, over a node of class `I`.
abstract class FilterRewrite<I extends RelNode> extends Rewrite<LogicalFilter> {
    private final Class<I> inputType;

    FilterRewrite(Class<I> inputType) {
        super(LogicalFilter.class, inputType);
        this.inputType = inputType;
    }

    /// The rows of `input` that pass `terms`, or null to leave the filter where it is.
    abstract @Nullable RelNode apply(List<RexNode> terms, I input);

    @Override
    final @Nullable RelNode apply(LogicalFilter filter) {
        RexNode condition = filter.getCondition();
        return FilterTerms.isMovable(condition)
                ? apply(RexTrees.conjuncts(condition), inputType.cast(filter.getInput().stripped()))
                : null;
    }

    /// Moves below a node the terms that read only `columns`, which are its input's at `inputColumn`.
    static @Nullable RelNode pushBelow(
            RelNode node,
            List<RexNode> terms,
            ImmutableBitSet columns,
            IntUnaryOperator inputColumn) {
        List<RexNode> passing = FilterTerms.within(terms, columns);
        if (passing.isEmpty()) {
            return null;
        }
        RexNode below = RexTrees.renumber(Rex.and(passing), inputColumn);
        return Rels.filter(
                Rels.mapInputs(node, input -> Rels.filter(input, below)),
                Lists.except(terms, passing));
    }
}
