package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;

/// Adds a column for each call over one window.
public final class WindowRel extends CoppiceRel {
    public final List<Integer> partition;
    public final List<SortKey> order;
    public final List<WindowCall> calls;

    public WindowRel(
            RelNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls) {
        super(input);
        this.partition = partition;
        this.order = order;
        this.calls = calls;
    }

    /// Adds each row's `row_number` or `rank`.
    public static WindowRel numbering(
            RelNode input, WindowCall.Kind kind, List<Integer> partition, List<SortKey> order) {
        return new WindowRel(
                input,
                partition,
                order,
                List.of(
                        new WindowCall.Builtin(
                                kind, List.of(), WindowCall.Frame.DEFAULT, SqlType.INT8)));
    }

    public WindowRel over(RelNode input, IntUnaryOperator newIndex) {
        return new WindowRel(
                input,
                Lists.map(partition, newIndex::applyAsInt),
                CallColumns.renumber(order, newIndex),
                Lists.map(calls, call -> CallColumns.renumber(call, newIndex)));
    }

    @Override
    List<SqlType> types() {
        return Lists.concat(Rels.types(input()), Lists.map(calls, WindowCall::type));
    }

    @Override
    List<?> terms() {
        return List.of(partition, order, calls);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new WindowRel(inputs.getFirst(), partition, order, calls);
    }
}
