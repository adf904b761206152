package io.coppice.planner.rule;

import io.coppice.planner.algebra.AggregateRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A term on the keys keeps or drops whole groups. Without keys there is a row even for no input, so nothing passes.
///
///     Filter(key > 5 AND n > 9)          Filter(n > 9)
///       Aggregate(key; n)           =>     Aggregate(key; n)
///         input                              Filter(key > 5)
///                                              input
final class PushFilterThroughAggregate extends FilterRewrite<AggregateRel> {

    PushFilterThroughAggregate() {
        super(AggregateRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, AggregateRel aggregate) {
        List<Integer> keys = aggregate.keys;
        return keys.isEmpty()
                ? null
                : pushBelow(aggregate, terms, ImmutableBitSet.range(keys.size()), keys::get);
    }
}
