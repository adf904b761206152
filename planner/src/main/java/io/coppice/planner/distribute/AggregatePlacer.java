package io.coppice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimate;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.logical.LogicalProject;

/// Runs an aggregate whole where its groups are together, and otherwise in two stages with an exchange between.
record AggregatePlacer(Distributor distributor, AggregateRel aggregate) {
    /// Up to so many groups are merged on the coordinator; more are merged among the datanodes.
    private static final double MAX_GATHERED_GROUPS = 20_000;

    /// A first stage that leaves more than this share of the rows is not worth its hash table.
    private static final double MAX_SHARE_LEFT = 0.5;

    PlacedNode place() {
        PlacedNode input = distributor.input(aggregate);
        if (input.placement().keepsTogether(aggregate.keys)) {
            return stage(input, aggregate.keys, aggregate.calls, PlanNode.Aggregate.Stage.WHOLE);
        }
        Estimate rows = distributor.estimator.of(aggregate.input());
        double groups = distributor.estimator.of(aggregate).rows();
        boolean many = groups > MAX_GATHERED_GROUPS || input.isInRecursion();
        List<AggregateCall> calls = aggregate.calls;
        if (aggregate.early && !many) {
            // Merging on the coordinator would draw the join there too.
            return stage(input, aggregate.keys, calls, PlanNode.Aggregate.Stage.PARTIAL);
        }
        if (calls.stream().allMatch(call -> GroupedStates.stateType(call) != null)
                && (!many || groups < MAX_SHARE_LEFT * rows.rows() || hasComputedKey())) {
            List<AggregateCall> states = Lists.map(calls, GroupedStates::partialCall);
            return merge(
                    stage(input, aggregate.keys, states, PlanNode.Aggregate.Stage.PARTIAL), many);
        }
        List<Integer> distinctColumns =
                calls.stream()
                        .filter(AggregateCall::distinct)
                        .flatMap(call -> call.arguments().stream())
                        .distinct()
                        .toList();
        if (distinctColumns.size() == 1 && aggregate.isBuiltIn()) {
            if (input.placement().keepsTogether(distinctColumns)) {
                return merge(
                        stage(input, aggregate.keys, calls, PlanNode.Aggregate.Stage.WHOLE), many);
            }
            // Strings recur more than their count suggests, and cost the most to send.
            boolean ofStrings =
                    input.node().types().get(distinctColumns.getFirst()).representation()
                            == Representation.BYTES;
            if (aggregate.keys.isEmpty()
                    || (ofStrings && !many)
                    || rows.distinct(distinctColumns.getFirst()) * groups
                            < MAX_SHARE_LEFT * rows.rows()) {
                return byDistinctValue(input, distinctColumns.getFirst(), many);
            }
        }
        return stage(
                distributor.exchanges.bringTogether(input, aggregate.keys, rows::distinct),
                aggregate.keys,
                calls,
                PlanNode.Aggregate.Stage.WHOLE);
    }

    /// The groups of such a key are only guessed at, and a first stage stops by itself if it does not help.
    private boolean hasComputedKey() {
        return aggregate.input() instanceof LogicalProject project
                && Lists.any(
                        aggregate.keys,
                        key -> RexTrees.function(project.getProjects().get(key)) != null);
    }

    /// Groups by the DISTINCT argument too, and sends each of its values to one shard, whose results then add up.
    private PlacedNode byDistinctValue(PlacedNode input, int column, boolean many) {
        List<Integer> keys = new ArrayList<>(aggregate.keys);
        int value = Lists.intern(keys, column);
        aggregate.calls.stream()
                .filter(call -> call.distinct() && call.filter() != null)
                .forEach(call -> Lists.intern(keys, requireNonNull(call.filter())));
        List<AggregateCall> plain = Lists.filter(aggregate.calls, call -> !call.distinct());
        PlacedNode local = stage(input, keys, plain, PlanNode.Aggregate.Stage.PARTIAL);
        PlacedNode spread = distributor.exchanges.bringTogether(local, List.of(value), _ -> 1);
        List<AggregateCall> again =
                Lists.map(
                        aggregate.calls,
                        call ->
                                call.distinct()
                                        ? CallColumns.renumber(call, keys::indexOf)
                                        : call.overResults(keys.size() + plain.indexOf(call)));
        PlacedNode merged =
                merge(
                        stage(
                                spread,
                                Lists.range(0, aggregate.keys.size()),
                                again,
                                PlanNode.Aggregate.Stage.WHOLE),
                        many);
        // A count that went through a sum of nothing is null.
        List<Expr> columns = merged.columns();
        return merged.project(
                Lists.generate(
                        columns.size(),
                        i ->
                                i >= aggregate.keys.size() && isCount(i)
                                        ? orZero(columns, i)
                                        : columns.get(i)));
    }

    private boolean isCount(int i) {
        return aggregate
                .calls
                .get(i - aggregate.keys.size())
                .signature()
                .equals(AggregateCall.COUNT);
    }

    private static Expr.Coalesce orZero(List<Expr> columns, int i) {
        return new Expr.Coalesce(
                List.of(columns.get(i), new Expr.Constant(SqlType.INT8, 0L)), SqlType.INT8);
    }

    /// Combines states, which follow the keys, into the results.
    PlacedNode merge(PlacedNode states, boolean amongDatanodes) {
        List<Integer> keys = Lists.range(0, aggregate.keys.size());
        PlacedNode together =
                amongDatanodes
                        ? distributor.exchanges.bringTogether(
                                states, keys, distributor.estimator.of(aggregate)::distinct)
                        : distributor.exchanges.gather(states);
        return stage(
                together,
                keys,
                Lists.generate(
                        aggregate.calls.size(),
                        i ->
                                AggregateCall.of(
                                        aggregate.calls.get(i).signature(),
                                        List.of(keys.size() + i),
                                        aggregate.calls.get(i).type())),
                PlanNode.Aggregate.Stage.FINAL);
    }

    static PlacedNode stage(
            PlacedNode input,
            List<Integer> keys,
            List<AggregateCall> calls,
            PlanNode.Aggregate.Stage stage) {
        return new PlacedNode(
                new PlanNode.Aggregate(input.node(), keys, calls, stage),
                input.placement().select(keys));
    }
}
