package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Over an inner join a filter is part of the condition. Other joins give each left row unchanged or not at all, so
/// the terms on those rows go below; only a full join can pad them.
///
///     Filter(c)                                    Filter(a.x > 5)          LeftJoin
///       InnerJoin(on)  =>  InnerJoin(on AND c)       LeftJoin(a, b)    =>     Filter(a.x > 5, a)
///                                                                             b
final class PushFilterIntoJoin extends FilterRewrite<JoinRel> {

    PushFilterIntoJoin() {
        super(JoinRel.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, JoinRel join) {

        if (join.kind == JoinKind.INNER) {
            return join.withCondition(Rex.and(Lists.concat(join.conjuncts(), terms)));
        }
        List<RexNode> passing = FilterTerms.within(terms, join.leftColumns());
        if (join.kind == JoinKind.FULL || passing.isEmpty()) {
            return null;
        }
        return Rels.filter(
                FilterTerms.filterInputs(join, passing, List.of()), Lists.except(terms, passing));
    }
}
