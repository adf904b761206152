package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.SortKey;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;

/// The first pass, which also reaches into subqueries. It simplifies expressions, puts a shared query that
/// is read once in the place of its reading, and hands the order of a sorted input to the aggregates over it.
final class Normalizer {
    private final Map<SharedQuery, Integer> readings = new HashMap<>();
    private final Map<RelNode, RelNode> subqueries = new HashMap<>();
    private final Set<SharedQuery> done = new HashSet<>();

    private Normalizer() {}

    /// Gives the new root of each part. Shared queries change in place.
    static List<RelNode> normalize(LogicalPlan program) {
        Normalizer normalizer = new Normalizer();
        program.parts().forEach(part -> normalizer.countReadings(part.root()));
        program.allEffects().forEach(normalizer::countReading);
        program.allEffects().forEach(normalizer::normalizeBody);
        return Lists.map(
                program.parts(), part -> SourceOrder.restore(normalizer.apply(part.root())));
    }

    private void countReadings(RelNode rel) {
        Rels.containsDeep(
                rel,
                node -> {
                    if (node instanceof SharedRel reading) {
                        countReading(reading.query);
                    }
                    return false;
                });
    }

    private void countReading(SharedQuery query) {
        if (readings.merge(query, 1, Integer::sum) == 1) {
            countReadings(query.body());
        }
    }

    private void normalizeBody(SharedQuery query) {
        if (done.add(query)) {
            query.replaceBody(apply(query.body()));
        }
    }

    private RelNode apply(RelNode rel) {
        if (rel instanceof SharedRel reading) {
            normalizeBody(reading.query);
            return reading.query.isKept() || readings.getOrDefault(reading.query, 0) > 1
                    ? rel
                    : reading.query.body();
        }
        RelNode node =
                Rels.mapExpressions(
                        Rels.mapInputs(rel, this::apply),
                        expression -> Simplifier.simplify(insideSubqueries(expression)));
        return switch (node) {
            case LateralRel lateral ->
                    new LateralRel(
                            lateral.kind,
                            lateral.input(),
                            apply(lateral.right),
                            lateral.arguments,
                            lateral.condition);
            case AggregateRel aggregate ->
                    withInputOrder(aggregate.isBuiltIn() ? aggregate : overOrderedInput(aggregate));
            case SortRel sort when sort.keys.isEmpty() ->
                    Rels.mapInputs(sort, SourceOrder::restore);
            case LockRel lock when lock.order.isEmpty() -> SourceOrder.lockInOrder(lock);
            default -> node;
        };
    }

    private static AggregateRel overOrderedInput(AggregateRel aggregate) {
        return (AggregateRel) Rels.mapInputs(aggregate, SourceOrder::restore);
    }

    private RexNode insideSubqueries(RexNode expression) {
        RexNode node = RexTrees.mapOperands(expression, this::insideSubqueries);
        if (!(RexTrees.callKind(node) instanceof CallKind.Subquery(var kind, var query))) {
            return node;
        }
        RelNode normalized = subqueries.get(query);
        if (normalized == null) {
            normalized = apply(query);
            subqueries.put(query, normalized);
        }
        return Rex.call(
                new CallKind.Subquery(kind, normalized), RexTrees.operands(node), Rex.type(node));
    }

    /// `array_agg(x) FROM (... ORDER BY y)` becomes `array_agg(x ORDER BY y)`, which no later pass can disturb.
    private static RelNode withInputOrder(AggregateRel aggregate) {
        RelNode input = aggregate.input();
        if (!((input instanceof LogicalProject project ? project.getInput() : input)
                        instanceof SortRel sort)
                || sort.keys.isEmpty()) {
            return aggregate;
        }
        List<RexNode> columns =
                new ArrayList<>(
                        input instanceof LogicalProject project
                                ? project.getProjects()
                                : Rels.columns(sort));
        List<SortKey> order =
                CallColumns.renumber(
                        sort.keys, column -> Lists.intern(columns, Rels.column(sort, column)));
        return new AggregateRel(
                Rels.project(sort.limits() ? sort : sort.input(), columns),
                aggregate.keys,
                Lists.map(aggregate.calls, call -> ordered(call, order)));
    }

    private static AggregateCall ordered(AggregateCall call, List<SortKey> order) {
        return call.isBuiltIn() || call.distinct() || !call.order().isEmpty()
                ? call
                : new AggregateCall(
                        call.signature(),
                        call.arguments(),
                        false,
                        call.filter(),
                        order,
                        call.type());
    }
}
