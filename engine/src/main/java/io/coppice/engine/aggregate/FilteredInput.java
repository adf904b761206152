package io.coppice.engine.aggregate;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;

/// Gives an aggregate only the rows that pass its FILTER.
final class FilteredInput implements GroupedStates {
    private final GroupedStates states;
    private final Selector selector;
    private final BatchBuffer buffer = new BatchBuffer();
    private int[] rows = {};

    FilteredInput(GroupedStates states, int filterColumn) {
        this.states = states;
        selector = Evaluators.selector(new Expr.Column(filterColumn, SqlType.BOOL), Bindings.NONE);
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        rows = Rows.room(rows, input.size());
        int count = selector.select(input, rows);
        Batch chosen = buffer.keep(input, rows, count);
        for (int i = 0; i < count; i++) {
            rows[i] = groups[rows[i]];
        }
        states.add(chosen, rows, groupCount);
    }

    @Override
    public Vector results(int groupCount) {
        return states.results(groupCount);
    }

    @Override
    public long retainedBytes() {
        return states.retainedBytes();
    }
}
