package io.coppice.engine.window;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An aggregate over the successive frames of one batch. A frame that only grows at its end adds
/// just the new rows; any other is aggregated afresh.
final class FrameAggregate {
    private final Batch input;
    private final Supplier<GroupedStates> freshStates;
    private final BatchBuffer buffer = new BatchBuffer();
    private int[] zeros = {};
    private int[] frame = {};
    private @Nullable GroupedStates states;
    private @Nullable Object value;

    FrameAggregate(AggregateCall call, Batch rows, Environment environment) {
        List<Integer> used = new ArrayList<>(call.arguments());
        if (call.filter() != null) {
            used.add(call.filter());
        }
        input = rows.select(used);
        int arguments = call.arguments().size();
        AggregateCall narrowed =
                new AggregateCall(
                        call.signature(),
                        IntStream.range(0, arguments).boxed().toList(),
                        false,
                        call.filter() == null ? null : arguments,
                        List.of(),
                        call.type());
        List<SqlType> types = input.types();
        freshStates =
                () ->
                        GroupedStates.of(
                                narrowed, PlanNode.Aggregate.Stage.WHOLE, types, environment);
    }

    /// @param ranges as [Partition#frame] gives them
    @Nullable Object over(int[] ranges) {
        if (Arrays.equals(ranges, frame)) {
            return value;
        }
        if (states != null && ranges.length == 2 && ranges[0] == frame[0] && ranges[1] > frame[1]) {
            add(states, frame[1], ranges[1]);
        } else {
            states = freshStates.get();
            for (int i = 0; i < ranges.length; i += 2) {
                add(states, ranges[i], ranges[i + 1]);
            }
        }
        frame = ranges;
        value = states.results(1).get(0);
        return value;
    }

    private void add(GroupedStates target, int from, int to) {
        for (int start = from; start < to; start += Batch.TARGET_ROWS) {
            int count = Math.min(Batch.TARGET_ROWS, to - start);
            zeros = Rows.room(zeros, count);
            target.add(buffer.gather(input, Rows.range(start, start + count), count), zeros, 1);
        }
    }
}
