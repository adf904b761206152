package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Lets past a barrier the conditions that cannot fail, and so tell nothing of the rows that a view or a policy hides.
///
///     Filter(id = 7 AND 1 / a > 0)        Filter(1 / a > 0)
///       Barrier                      =>     Barrier
///         input                               Filter(id = 7)
///                                               input
final class PushFilterThroughBarrier extends FilterRewrite<CheckRel> {
    PushFilterThroughBarrier() {
        super(CheckRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, CheckRel check) {
        List<RexNode> silent = Lists.filter(terms, RexTrees::isLeakproof);
        if (!check.rules.isEmpty() || silent.isEmpty()) {
            return null;
        }
        return Rels.filter(
                CheckRel.barrier(Rels.filter(check.input(), silent)), Lists.except(terms, silent));
    }
}
