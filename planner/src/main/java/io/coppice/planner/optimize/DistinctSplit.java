package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SessionRel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/// Gives each DISTINCT argument of an ungrouped aggregate an aggregate of its own. Each can then be
/// spread over the datanodes by its argument, where together they would all be gathered on the coordinator.
///
///     Aggregate(count(DISTINCT a), count(DISTINCT b))   =>   Join(Aggregate(count(DISTINCT a)),
///                                                                 Aggregate(count(DISTINCT b)))
final class DistinctSplit {
    private DistinctSplit() {}

    static RelNode apply(RelNode original) {
        RelNode rel = Rels.mapInputs(original, DistinctSplit::apply);
        if (!(rel instanceof AggregateRel aggregate)
                || !aggregate.keys.isEmpty()
                || !aggregate.isBuiltIn()
                || !Rels.isSelfContained(rel)
                || Rels.contains(rel, SessionRel.class::isInstance)) {
            return rel;
        }
        List<List<Integer>> arguments =
                aggregate.calls.stream()
                        .filter(AggregateCall::distinct)
                        .map(AggregateCall::arguments)
                        .distinct()
                        .toList();
        if (arguments.size() < 2) {
            return rel;
        }
        RelNode input = aggregate.input();
        boolean cheapToRepeat =
                Rels.isRepeatable(input)
                        && !Rels.contains(
                                input,
                                node ->
                                        node instanceof JoinRel
                                                || node instanceof AggregateRel
                                                || node instanceof RecursionRel);
        Supplier<RelNode> rows = cheapToRepeat ? () -> input : Rels.readable("rows", input);
        RelNode joined = Rels.unit(rel.getCluster());
        List<AggregateCall> computed = new ArrayList<>();
        for (List<Integer> argument : arguments) {
            List<AggregateCall> calls =
                    Lists.filter(
                            aggregate.calls,
                            call ->
                                    call.distinct()
                                            ? call.arguments().equals(argument)
                                            : computed.isEmpty());
            joined = Rels.crossJoin(joined, new AggregateRel(rows.get(), List.of(), calls));
            computed.addAll(calls);
        }
        return Rels.select(joined, Lists.map(aggregate.calls, computed::indexOf));
    }
}
