package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A left join need not make its matched rows if only the padded ones are kept.
///
///     Filter(b.id IS NULL)                 Filter(b.id IS NULL)
///       LeftJoin(b.id = a.id)        =>      Project(a.*, nulls for b.*)
///                                              AntiJoin(b.id = a.id)
final class ConvertLeftJoinToAntiJoin extends FilterRewrite<JoinRel> {

    ConvertLeftJoinToAntiJoin() {
        super(JoinRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, JoinRel join) {

        if (join.kind != JoinKind.LEFT || !Lists.any(terms, term -> keepsOnlyPadding(join, term))) {
            return null;
        }
        List<RexNode> padding = Lists.map(Rels.types(join.getRight()), Rex::nullOf);
        return Rels.filter(Rels.extend(join.withKind(JoinKind.ANTI), padding), terms);
    }

    private static boolean keepsOnlyPadding(JoinRel join, RexNode term) {
        int column =
                term.isA(SqlKind.IS_NULL) ? RexTrees.columnIndex(RexTrees.operand(term, 0)) : -1;
        return column >= join.leftWidth()
                && (RexTrees.rejectsNulls(join.getCondition(), ImmutableBitSet.of(column))
                        || RelProperties.isNeverNull(join.getRight(), column - join.leftWidth()));
    }
}
