package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/// If each branch of an OR says something of one side, that side's rows must meet one of those parts.
///
///     Join((a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4))        Join(the same)
///       a                                                    =>     Filter(x = 1 OR x = 3, a)
///       b                                                           Filter(y = 2 OR y = 4, b)
final class DeriveFiltersFromOr extends FilterDerivation {
    @Override
    List<RexNode> derive(JoinRel join, Side side) {
        List<RexNode> terms = new ArrayList<>();

        for (RexNode term : join.conjuncts()) {
            if (term.isA(SqlKind.OR) && FilterTerms.isMovable(term)) {
                List<RexNode> branches =
                        Lists.map(RexTrees.operands(term), branch -> partOn(side, branch));
                if (!branches.contains(Rex.TRUE)) {
                    terms.add(RexTrees.shift(Rex.or(branches), -side.offset()));
                }
            }
        }
        return terms;
    }

    /// It will see rows that the rest of its branch would have kept from it, and so must not fail.
    private static RexNode partOn(Side side, RexNode branch) {
        ImmutableBitSet columns =
                ImmutableBitSet.range(side.offset(), side.offset() + Rels.width(side.rel()));
        List<RexNode> parts = FilterTerms.within(RexTrees.conjuncts(branch), columns);
        return Rex.and(Lists.filter(parts, part -> !RexTrees.mayFail(part)));
    }
}
