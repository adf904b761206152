package io.coppice.planner.rule;

import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// A row that an outer join has padded cannot match on the padding. Saying so lets [StrengthenOuterJoin] fire.
///
///     Join(b.id = c.id)          Join(b.id = c.id)
///       LeftJoin(a, b)      =>     Filter(b.id IS NOT NULL, LeftJoin(a, b))
///       c                          c
final class DeriveNotNullKeys extends FilterDerivation {
    @Override
    List<RexNode> derive(JoinRel join, Side side) {
        List<RexNode> terms = new ArrayList<>();

        for (JoinKey key : side.keys()) {
            int column = RexTrees.columnIndex(key.left());
            if (!key.nullsMatch()
                    && column >= 0
                    && RelProperties.mayBePadding(side.rel(), column)) {
                terms.add(Rex.isNotNull(key.left()));
            }
        }
        return terms;
    }
}
