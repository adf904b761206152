package io.coppice.planner.algebra;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Gives the keys, then the calls. With no keys it gives one row, even for no input.
public final class AggregateRel extends CoppiceRel {

    public final List<Integer> keys;
    public final List<AggregateCall> calls;

    /// Whether it only spares work to an aggregate above it, and so may give a group more than once.
    public final boolean early;

    public AggregateRel(RelNode input, List<Integer> keys, List<AggregateCall> calls) {
        this(input, keys, calls, false);
    }

    public AggregateRel(
            RelNode input, List<Integer> keys, List<AggregateCall> calls, boolean early) {
        super(input);
        this.early = early;
        this.keys = keys;
        this.calls = calls;
    }

    /// The same aggregate over an input that keeps its columns elsewhere.
    public AggregateRel over(RelNode input, IntUnaryOperator newIndex) {
        return new AggregateRel(
                input,
                Lists.map(keys, newIndex::applyAsInt),
                Lists.map(calls, call -> CallColumns.renumber(call, newIndex)),
                early);
    }

    public ImmutableBitSet columnsRead() {
        return CallColumns.read(index -> over(input(), index));
    }

    @Override
    List<SqlType> types() {
        return Lists.concat(
                Lists.map(keys, Rels.types(input())::get), Lists.map(calls, AggregateCall::type));
    }

    @Override
    List<?> terms() {
        return List.of(keys, calls, early);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new AggregateRel(inputs.getFirst(), keys, calls, early);
    }

    public boolean isBuiltIn() {
        return calls.stream().allMatch(call -> call.isBuiltIn() && call.order().isEmpty());
    }

    /// The calls' results as an outer join gives them, with each null replaced by the call's value for no rows.
    public List<RexNode> orValuesOfNoRows(List<RexNode> results) {
        return Lists.generate(
                calls.size(),
                i -> {
                    AggregateCall call = calls.get(i);
                    Object value = valueOfNoRows(call);
                    return value == null
                            ? results.get(i)
                            : Rex.coalesce(
                                    List.of(results.get(i), Rex.constant(call.type(), value)),
                                    call.type());
                });
    }

    private @Nullable Object valueOfNoRows(AggregateCall call) {
        return GroupedStates.of(
                        call,
                        PlanNode.Aggregate.Stage.WHOLE,
                        Rels.types(input()),
                        Environment.DETACHED)
                .results(1)
                .get(0);
    }
}
