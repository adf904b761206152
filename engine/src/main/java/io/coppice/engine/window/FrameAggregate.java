package io.coppice.engine.window;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.spill.PagedRows;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An aggregate over successive frames. A frame that only grows at its end adds just the new rows.
/// Any other is aggregated afresh, from the states of whole blocks of rows if it is long.
final class FrameAggregate {
    private static final int FAN_OUT = 64;
    private static final Set<String> IN_ANY_ORDER =
            Set.of(AggregateCall.COUNT, AggregateCall.SUM, AggregateCall.MIN, AggregateCall.MAX);

    private final PagedRows rows;
    private final SlidingTotal sliding;
    private final List<Integer> columns;
    private final Supplier<GroupedStates> overRows;
    private final Supplier<GroupedStates> overStates;
    private final SqlType type;
    private final boolean mergesBlocks;
    private final BatchBuffer buffer = new BatchBuffer();
    private final int[] zeros = new int[Batch.TARGET_ROWS];

    /// Each level has a state for every `FAN_OUT` items of the level below; the first, of the rows.
    private final List<Batch> levels = new ArrayList<>();

    private int[] frame = {};

    /// Those of `frame`, if it is one range and they were made of its rows.
    private @Nullable GroupedStates states;

    private @Nullable Object value;

    FrameAggregate(
            AggregateCall call, PagedRows rows, List<SqlType> types, Environment environment) {
        this.rows = rows;
        sliding = new SlidingTotal(call, rows);
        type = call.type();
        mergesBlocks = IN_ANY_ORDER.contains(call.signature());
        columns =
                Stream.concat(call.arguments().stream(), Stream.ofNullable(call.filter())).toList();
        int arguments = call.arguments().size();
        AggregateCall narrowed =
                new AggregateCall(
                        call.signature(),
                        IntStream.range(0, arguments).boxed().toList(),
                        false,
                        call.filter() == null ? null : arguments,
                        List.of(),
                        type);
        List<SqlType> inputs = columns.stream().map(types::get).toList();
        overRows =
                () ->
                        GroupedStates.of(
                                narrowed, PlanNode.Aggregate.Stage.WHOLE, inputs, environment);
        AggregateCall merging = AggregateCall.of(call.signature(), List.of(0), type);
        overStates =
                () ->
                        GroupedStates.of(
                                merging,
                                PlanNode.Aggregate.Stage.FINAL,
                                List.of(type),
                                environment);
    }

    /// @param ranges as [Partition#frame] gives them
    @Nullable Object over(int[] ranges) {
        if (ranges.length == 2 && sliding.moveTo(ranges[0], ranges[1])) {
            return sliding.value();
        }
        if (Arrays.equals(ranges, frame)) {
            return value;
        }
        boolean grows =
                ranges.length == 2
                        && frame.length == 2
                        && ranges[0] == frame[0]
                        && ranges[1] > frame[1];
        if (grows && states != null) {
            addRows(states, frame[1], ranges[1]);
        } else if (!grows && mergesBlocks && ranges[ranges.length - 1] - ranges[0] > 4 * FAN_OUT) {
            states = null;
        } else {
            states = overRows.get();
            for (int i = 0; i < ranges.length; i += 2) {
                addRows(states, ranges[i], ranges[i + 1]);
            }
        }
        frame = ranges;
        value = (states != null ? states : byBlocks(ranges)).results(1).get(0);
        return value;
    }

    private GroupedStates byBlocks(int[] ranges) {
        GroupedStates loose = overRows.get();
        GroupedStates merged = overStates.get();
        for (int i = 0; i < ranges.length; i += 2) {
            int from = ranges[i];
            int to = ranges[i + 1];
            for (int level = -1; from < to; level++) {
                int firstWhole = Math.ceilDiv(from, FAN_OUT);
                int endOfWhole = to / FAN_OUT;
                GroupedStates target = level < 0 ? loose : merged;
                add(target, level, from, Math.min(to, firstWhole * FAN_OUT));
                add(target, level, Math.max(firstWhole, endOfWhole) * FAN_OUT, to);
                from = firstWhole;
                to = endOfWhole;
            }
        }
        merged.add(new Batch(1, loose.results(1)), zeros, 1);
        return merged;
    }

    private void add(GroupedStates target, int level, int from, int to) {
        if (level < 0) {
            addRows(target, from, to);
        } else if (from < to) {
            target.add(buffer.gather(level(level), Rows.range(from, to), to - from), zeros, 1);
        }
    }

    private void addRows(GroupedStates target, int from, int to) {
        for (int row = from; row < to; ) {
            int place = rows.placeOf(row);
            Batch page = rows.pageOf(row).select(columns);
            int count = Math.min(to - row, page.size() - place);
            target.add(buffer.gather(page, Rows.range(place, place + count), count), zeros, 1);
            row += count;
        }
    }

    private Batch level(int number) {
        while (levels.size() <= number) {
            GroupedStates blocks = (levels.isEmpty() ? overRows : overStates).get();
            int items = levels.isEmpty() ? rows.size() : levels.getLast().size();
            for (int first = 0; first < items; ) {
                Batch part =
                        levels.isEmpty() ? rows.pageOf(first).select(columns) : levels.getLast();
                int[] groups =
                        IntStream.range(first, first + part.size())
                                .map(item -> item / FAN_OUT)
                                .toArray();
                first += part.size();
                blocks.add(part, groups, Math.ceilDiv(first, FAN_OUT));
            }
            int count = Math.ceilDiv(items, FAN_OUT);
            levels.add(new Batch(count, blocks.results(count).withType(type)));
        }
        return levels.get(number);
    }
}
