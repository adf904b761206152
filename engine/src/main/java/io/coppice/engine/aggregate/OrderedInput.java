package io.coppice.engine.aggregate;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Holds an aggregate's rows back, to give them in the order of its ORDER BY.
final class OrderedInput implements GroupedStates {
    private final GroupedStates states;
    private final List<SortKey> order;
    private final BatchBuilder held;

    OrderedInput(GroupedStates states, List<SortKey> order, List<SqlType> inputTypes) {
        this.states = states;
        this.order = order;
        held =
                new BatchBuilder(
                        Stream.concat(inputTypes.stream(), Stream.of(SqlType.INT4)).toList());
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        held.append(input.withColumns(ChosenInput.groupColumn(groups, input.size())));
    }

    @Override
    public Vector results(int groupCount) {
        Batch rows = held.build();
        new BatchBuffer()
                .emit(
                        rows,
                        RowSorter.order(rows, order),
                        rows.size(),
                        sorted -> {
                            long[] groups =
                                    ((LongVector) sorted.column(sorted.columns().length - 1))
                                            .values();
                            states.add(
                                    sorted,
                                    Arrays.stream(groups, 0, sorted.size())
                                            .mapToInt(Math::toIntExact)
                                            .toArray(),
                                    groupCount);
                            return true;
                        });
        held.clear();
        return states.results(groupCount);
    }

    @Override
    public long retainedBytes() {
        return states.retainedBytes() + held.retainedBytes();
    }
}
