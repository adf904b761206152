package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;

/// Lets a comparison such as `at > now() - interval '1 day'` pass a barrier. Its bound may fail, which would tell that
/// a hidden row had got so far. Computed before any row is read, it tells nothing.
final class BarrierBounds {
    private BarrierBounds() {}

    /// @param runFirst gives the parameter that holds the one value of a query
    static RelNode computedFirst(LogicalFilter filter, Function<RelNode, RexNode> runFirst) {
        List<RexNode> terms = RexTrees.conjuncts(filter.getCondition());
        if (!Lists.any(terms, BarrierBounds::isHeldByItsBounds)
                || !Rels.contains(filter, CheckRel::isBarrier)) {
            return filter;
        }
        UnaryOperator<RexNode> known =
                value ->
                        RexTrees.isLeakproof(value)
                                ? value
                                : runFirst.apply(
                                        Rels.project(
                                                Rels.unit(filter.getCluster()), List.of(value)));
        return Rels.filter(
                filter.getInput(),
                Lists.map(
                        terms,
                        term ->
                                isHeldByItsBounds(term)
                                        ? RexTrees.mapOperands(term, known)
                                        : term));
    }

    private static boolean isHeldByItsBounds(RexNode term) {
        return RelProperties.isRestriction(term)
                && !RexTrees.isLeakproof(term)
                && RexTrees.isLeakproof(RexTrees.operand(term, 0))
                && RexTrees.isExecutable(term);
    }
}
