package io.coppice.engine.aggregate;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/// Gives an aggregate only some rows, for FILTER and DISTINCT.
final class ChosenInput implements GroupedStates {
    private interface Chooser {
        /// Writes the chosen rows into `out`, and counts them.
        int choose(Batch input, int[] groups, int[] out);
    }

    private final GroupedStates states;
    private final Chooser chooser;
    private final LongSupplier chooserBytes;
    private final BatchBuffer buffer = new BatchBuffer();
    private int[] rows = {};

    private ChosenInput(GroupedStates states, Chooser chooser, LongSupplier chooserBytes) {
        this.states = states;
        this.chooser = chooser;
        this.chooserBytes = chooserBytes;
    }

    static GroupedStates filtered(GroupedStates states, int filterColumn) {
        Selector selector =
                Evaluators.selector(new Expr.Column(filterColumn, SqlType.BOOL), Bindings.NONE);
        return new ChosenInput(states, (input, _, out) -> selector.select(input, out), () -> 0);
    }

    static GroupedStates distinct(GroupedStates states, List<Integer> arguments) {
        GroupTable seen = new GroupTable(arguments.size() + 1);
        Chooser firstOfEach =
                (input, groups, out) -> {
                    seen.add(
                            input.select(arguments).withColumns(groupColumn(groups, input.size())));
                    System.arraycopy(seen.firstRows(), 0, out, 0, seen.newGroups());
                    return seen.newGroups();
                };
        return new ChosenInput(states, firstOfEach, seen::retainedBytes);
    }

    static LongVector groupColumn(int[] groups, int count) {
        long[] values = new long[count];
        Arrays.setAll(values, row -> groups[row]);
        return new LongVector(SqlType.INT4, values, null);
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        rows = Rows.room(rows, input.size());
        int count = chooser.choose(input, groups, rows);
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
        return states.retainedBytes() + chooserBytes.getAsLong();
    }
}
