package io.coppice.planner.rule;

import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.UnnestRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A term on the input's columns keeps or drops all the rows that one input row becomes.
///
///     Filter(id = 5)          Unnest(tags)
///       Unnest(tags)     =>     Filter(id = 5)
///         input                   input
final class PushFilterThroughUnnest extends FilterRewrite<UnnestRel> {

    PushFilterThroughUnnest() {
        super(UnnestRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, UnnestRel unnest) {
        ImmutableBitSet columns = ImmutableBitSet.range(Rels.width(unnest.input()));
        return pushBelow(unnest, terms, columns, column -> column);
    }
}
