package io.coppice.engine.aggregate;

import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.spill.ExternalSorter;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchCursor;
import io.coppice.engine.vector.LongVector;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/// Sorts a call's rows by group and by its ORDER BY, and then aggregates a few groups at a time, so
/// that only their states are ever in memory.
final class SortedGroups implements GroupedCall {
    private final AggregateCall call;
    private final List<SqlType> types;
    private final AggregateContext context;
    private final ExternalSorter sorter;
    private final Workspace.Reservation memory;
    private final boolean orderedSet;
    private long[] sizes = {};

    /// @param inputTypes those of the rows, which come with a [GroupColumn] after them
    SortedGroups(AggregateCall call, List<SqlType> inputTypes, AggregateContext context) {

        this.context = context;
        int groupColumn = inputTypes.size();
        List<SqlType> sortedTypes = with(inputTypes, GroupColumn.TYPE);
        sorter =
                new ExternalSorter(
                        context.workspace(),
                        sortedTypes,
                        Stream.concat(
                                        Stream.of(SortKey.ascending(groupColumn)),
                                        call.order().stream())
                                .toList());
        memory = context.workspace().reserve();
        orderedSet = isOrderedSet(call);
        types = with(sortedTypes, SqlType.INT8);
        this.call =
                orderedSet
                        ? AggregateCall.of(
                                call.signature(),
                                with(call.arguments(), groupColumn + 1),
                                call.type())
                        : call;
    }

    static boolean isOrderedSet(AggregateCall call) {
        return !call.isBuiltIn() && Functions.aggregateBySignature(call.signature()).withinGroup();
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        sizes = StateArrays.grow(sizes, groupCount);
        for (int row = 0; row < input.size(); row++) {
            sizes[groups[row]]++;
        }
        sorter.add(input);
    }

    @Override
    public Iterator<Batch> results(int groupCount) {
        sizes = StateArrays.grow(sizes, groupCount);
        BatchCursor rows = new BatchCursor(sorter.sorted());
        context.spilled().accept(sorter.spilledBytes());
        return new Iterator<>() {
            private int end;

            @Override
            public boolean hasNext() {
                return end < groupCount;
            }

            @Override
            public Batch next() {
                int first = end;
                int last = Math.min(groupCount, first + Batch.TARGET_ROWS);
                long rowCount = sizes[end++];
                while (end < last && rowCount + sizes[end] <= rows.available()) {
                    rowCount += sizes[end++];
                }
                return aggregate(rows, rowCount, first, end - first);
            }
        };
    }

    @Override
    public long retainedBytes() {
        return (long) sizes.length * Long.BYTES;
    }

    @Override
    public void close() {
        sorter.close();
        memory.close();
    }

    private Batch aggregate(BatchCursor rows, long rowCount, int firstGroup, int groupCount) {
        GroupedStates states =
                GroupedStates.of(
                        call, PlanNode.Aggregate.Stage.WHOLE, types, context.environment());
        for (long left = rowCount; left > 0; ) {
            context.checkpoint().run();
            Batch batch = rows.take((int) Math.min(left, rows.available()));
            int[] groups = GroupColumn.of(batch, firstGroup);
            if (orderedSet) {
                long[] groupSizes =
                        Arrays.stream(groups).mapToLong(each -> sizes[firstGroup + each]).toArray();
                batch = batch.withColumns(new LongVector(SqlType.INT8, groupSizes, null));
            }
            states.add(batch, groups, groupCount);
            memory.require(states.retainedBytes(), "The value of an aggregate");
            left -= batch.size();
        }
        return new Batch(groupCount, states.results(groupCount));
    }

    private static <T> List<T> with(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
