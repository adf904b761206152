package io.coppice.planner.rule;

import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// An outer join need not make the padded rows that a filter then rejects. A full join likewise becomes a left one.
///
///     Filter(b.x > 5)          Filter(b.x > 5)
///       LeftJoin(a, b)    =>     InnerJoin(a, b)
final class StrengthenOuterJoin extends FilterRewrite<JoinRel> {

    StrengthenOuterJoin() {
        super(JoinRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, JoinRel join) {

        RexNode condition = Rex.and(terms);
        RelNode stronger = strengthen(join, condition);
        return stronger == null ? null : Rels.filter(stronger, condition);
    }

    private static @Nullable RelNode strengthen(JoinRel join, RexNode condition) {
        if (join.kind == JoinKind.LEFT && RexTrees.rejectsNulls(condition, join.rightColumns())) {
            return join.withKind(JoinKind.INNER);
        }
        if (join.kind != JoinKind.FULL) {
            return null;
        }
        if (RexTrees.rejectsNulls(condition, join.leftColumns())) {
            return join.withKind(JoinKind.LEFT);
        }
        return RexTrees.rejectsNulls(condition, join.rightColumns())
                ? Rels.rightJoin(join.getLeft(), join.getRight(), join.getCondition())
                : null;
    }
}
