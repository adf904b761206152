package io.coppice.planner.rule;

import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// What is known of one side's key holds for the other's, in the rows that match.
///
///     Join(a.id = b.id)              Join(a.id = b.id)
///       Filter(id < 9, a)       =>     Filter(id < 9, a)
///       b                              Filter(id < 9, b)
final class DeriveTransitiveFilters extends FilterDerivation {
    @Override
    List<RexNode> derive(JoinRel join, Side side) {
        List<RexNode> terms = new ArrayList<>();

        for (JoinKey key : side.keys()) {
            int target = RexTrees.columnIndex(key.left());
            int source = RexTrees.columnIndex(key.right());
            if (source < 0 || target < 0) {
                continue;
            }
            RexNode column = Rels.column(side.rel(), target);
            for (RexNode term : RelProperties.restrictions(side.other(), source, column)) {
                if (FilterTerms.isMovable(term)
                        && !RelProperties.restrictions(side.rel(), target, column).contains(term)) {
                    terms.add(term);
                }
            }
        }
        return terms;
    }
}
