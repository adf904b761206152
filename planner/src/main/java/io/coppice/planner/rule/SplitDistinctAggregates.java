package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SessionRel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/// Gives each DISTINCT argument of an ungrouped aggregate an aggregate of its own. Each can then be
/// spread over the datanodes by its argument, where together they would all be gathered on the coordinator.
///
///     Aggregate(count(DISTINCT a), count(DISTINCT b))   =>   Join(Aggregate(count(DISTINCT a)),
///                                                                 Aggregate(count(DISTINCT b)))
final class SplitDistinctAggregates extends Rewrite<AggregateRel> {
    SplitDistinctAggregates() {
        super(AggregateRel.class);
    }

    @Override
    @Nullable RelNode apply(AggregateRel aggregate) {
        if (!aggregate.keys.isEmpty() || !aggregate.isBuiltIn()) {
            return null;
        }
        List<List<Integer>> arguments =
                aggregate.calls.stream()
                        .filter(AggregateCall::distinct)
                        .map(AggregateCall::arguments)
                        .distinct()
                        .toList();
        if (arguments.size() < 2
                || !Rels.isSelfContained(aggregate)
                || Rels.contains(aggregate, SessionRel.class::isInstance)) {
            return null;
        }
        RelNode input = aggregate.input();
        boolean cheapToRepeat =
                Rels.isRepeatable(input)
                        && !Rels.contains(input, SplitDistinctAggregates::isCostly);
        Supplier<RelNode> rows = cheapToRepeat ? () -> input : Rels.readable("rows", input);
        RelNode joined = Rels.unit(aggregate.getCluster());
        List<AggregateCall> computed = new ArrayList<>();
        for (List<Integer> argument : arguments) {
            Predicate<AggregateCall> belongsHere =
                    call ->
                            call.distinct()
                                    ? call.arguments().equals(argument)
                                    : computed.isEmpty();
            List<AggregateCall> calls = Lists.filter(aggregate.calls, belongsHere);
            joined = Rels.crossJoin(joined, new AggregateRel(rows.get(), List.of(), calls));
            computed.addAll(calls);
        }
        return Rels.select(joined, Lists.map(aggregate.calls, computed::indexOf));
    }

    private static boolean isCostly(RelNode node) {
        return node instanceof JoinRel
                || node instanceof AggregateRel
                || node instanceof RecursionRel;
    }
}
