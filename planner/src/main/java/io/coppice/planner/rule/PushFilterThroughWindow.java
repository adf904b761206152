package io.coppice.planner.rule;

import io.coppice.planner.algebra.WindowRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A term on the columns of PARTITION BY keeps or drops whole partitions.
///
///     Filter(key > 5)                    Window(PARTITION BY key)
///       Window(PARTITION BY key)    =>     Filter(key > 5)
///         input                              input
final class PushFilterThroughWindow extends FilterRewrite<WindowRel> {

    PushFilterThroughWindow() {
        super(WindowRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, WindowRel window) {
        return pushBelow(window, terms, ImmutableBitSet.of(window.partition), column -> column);
    }
}
