package io.coppice.planner.rule;

import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SortRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Sorts only the rows that are kept. Below a limit the filter would change which rows come first.
///
///     Filter(c)        Sort
///       Sort      =>     Filter(c)
///         input            input
final class PushFilterThroughSort extends FilterRewrite<SortRel> {

    PushFilterThroughSort() {
        super(SortRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, SortRel sort) {
        return sort.limits() ? null : Rels.mapInputs(sort, input -> Rels.filter(input, terms));
    }
}
