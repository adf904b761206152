package io.coppice.engine.aggregate;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A call that cannot run in stages, since it must remember rows: it is DISTINCT or ordered, or it
/// collects its values. The rows spill to disk.
final class SingleStageCall implements GroupedCall {
    private final List<Integer> columns;
    private final Selector selector;
    private final @Nullable DistinctRows distinct;
    private final GroupedCall folding;
    private final BatchBuffer buffer = new BatchBuffer();
    private int[] rows = {};
    private int groupCount;

    SingleStageCall(
            AggregateCall call,
            List<SqlType> inputTypes,
            AggregateContext context,
            boolean hasKeys) {

        columns =
                Stream.concat(call.arguments().stream(), call.order().stream().map(SortKey::column))
                        .distinct()
                        .toList();
        List<SqlType> types = columns.stream().map(inputTypes::get).toList();
        AggregateCall narrowed =
                new AggregateCall(
                        call.signature(),
                        call.arguments().stream().map(columns::indexOf).toList(),
                        call.distinct(),
                        null,
                        call.order().stream()
                                .map(key -> key.onColumn(columns.indexOf(key.column())))
                                .toList(),
                        call.type());
        folding =
                call.order().isEmpty() && call.isBuiltIn()
                        ? new InMemory(
                                GroupedStates.of(
                                        narrowed,
                                        PlanNode.Aggregate.Stage.WHOLE,
                                        types,
                                        context.environment()))
                        : SelectedPercentiles.orSorted(narrowed, types, context);
        List<Integer> keys =
                hasKeys
                        ? Lists.concat(narrowed.arguments(), List.of(columns.size()))
                        : narrowed.arguments();
        distinct = call.distinct() ? new DistinctRows(keys, context, this::fold, 0) : null;
        selector = Evaluators.selector(condition(call, inputTypes), Bindings.NONE);
    }

    /// An ordered-set aggregate is told how many values it gets, so its nulls go first.
    private static Expr condition(AggregateCall call, List<SqlType> inputTypes) {
        List<Expr> conditions = new ArrayList<>();
        if (call.filter() != null) {
            conditions.add(new Expr.Column(call.filter(), SqlType.BOOL));
        }
        if (SortedGroups.isOrderedSet(call)) {
            for (int column : call.arguments()) {
                conditions.add(
                        new Expr.Not(
                                new Expr.IsNull(new Expr.Column(column, inputTypes.get(column)))));
            }
        }
        return conditions.isEmpty()
                ? new Expr.Constant(SqlType.BOOL, true)
                : new Expr.And(conditions);
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        this.groupCount = groupCount;
        rows = Rows.room(rows, input.size());
        int count = selector.select(input, rows);
        Batch chosen = buffer.keep(GroupColumn.attach(input.select(columns), groups), rows, count);
        if (distinct == null) {
            fold(chosen);
        } else {
            distinct.add(chosen);
        }
    }

    @Override
    public Iterator<Batch> results(int groupCount) {
        if (distinct != null) {
            distinct.finish();
        }
        return folding.results(groupCount);
    }

    @Override
    public long retainedBytes() {
        return folding.retainedBytes();
    }

    @Override
    public void close() {
        folding.close();
    }

    private void fold(Batch withGroups) {
        folding.add(withGroups, GroupColumn.of(withGroups, 0), groupCount);
    }
}
