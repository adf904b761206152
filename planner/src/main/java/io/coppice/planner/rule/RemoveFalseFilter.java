package io.coppice.planner.rule;

import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.jspecify.annotations.Nullable;

/// Computes nothing for a filter that no row passes, unless a write is below it.
///
///     Filter(false)   =>   no rows
///       input
final class RemoveFalseFilter extends Rewrite<LogicalFilter> {
    RemoveFalseFilter() {
        super(LogicalFilter.class);
    }

    @Override
    @Nullable RelNode apply(LogicalFilter filter) {
        boolean useless =
                filter.getCondition().equals(Rex.FALSE) && !Rels.contains(filter, Rels::writes);
        return useless ? Rels.emptyLike(filter) : null;
    }
}
