package io.coppice.engine.aggregate;

import io.coppice.engine.hash.GroupKeys;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.hash.KeyIndex;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchCursor;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// The groups of a hash aggregation in memory: their keys, and the state of each call.
public final class GroupedRows {
    private final List<Integer> keyColumns;

    private final GroupTable table;
    private final GroupKeys keys;
    private final List<GroupedCall> calls;
    private int[] zeros = {};

    /// @param byCode see [GroupTable#GroupTable(int, boolean)]
    public GroupedRows(
            PlanNode.Aggregate node,
            List<SqlType> inputTypes,
            AggregateContext context,
            boolean byCode) {
        keyColumns = node.keys();
        table = new GroupTable(keyColumns.size(), byCode);
        keys = new GroupKeys(table, keyColumns.stream().map(inputTypes::get).toList());
        calls =
                node.calls().stream()
                        .map(
                                call ->
                                        GroupedCall.of(
                                                call,
                                                node.stage(),
                                                inputTypes,
                                                context,
                                                !keyColumns.isEmpty()))
                        .toList();
    }

    public void add(Batch input) {
        if (keyColumns.isEmpty()) {
            zeros = Rows.room(zeros, input.size());
            addToCalls(input, zeros);
            return;
        }
        addToCalls(input, keys.add(input.select(keyColumns)));
    }

    /// Whether [#add] can take these rows.
    public boolean continuesWith(Batch input) {
        return table.continuesWith(input.select(keyColumns));
    }

    /// See [GroupTable#stringCount].
    public int stringCount() {
        return table.stringCount();
    }

    /// The rows of the last [#add] that started a group.
    public Batch newGroupRows(Batch input) {
        return new BatchBuffer().gather(input, table.firstRows(), table.newGroups());
    }

    /// Adds the rows whose group exists already, and returns the others.
    public Batch addKnown(Batch input) {
        int[] groups = table.find(input.select(keyColumns));
        int[] known =
                IntStream.range(0, input.size())
                        .filter(row -> groups[row] != KeyIndex.MISSING)
                        .toArray();
        int[] unknown =
                IntStream.range(0, input.size())
                        .filter(row -> groups[row] == KeyIndex.MISSING)
                        .toArray();
        addToCalls(
                new BatchBuffer().keep(input, known, known.length),
                Arrays.stream(known).map(row -> groups[row]).toArray());
        return new BatchBuffer().keep(input, unknown, unknown.length);
    }

    public int groupCount() {
        return keyColumns.isEmpty() ? 1 : table.size();
    }

    /// Passes on one row for each group: its keys, then its results. Nothing can be added afterwards.
    ///
    /// @return false if the sink wanted no more
    public boolean emit(BatchSink sink) {
        int count = groupCount();
        try {
            List<BatchCursor> parts = new ArrayList<>();
            parts.add(new BatchCursor(List.of(new Batch(count, keys.columns())).iterator()));
            calls.forEach(call -> parts.add(new BatchCursor(call.results(count))));
            for (int left = count; left > 0; ) {
                int size = left;
                for (BatchCursor part : parts) {
                    size = Math.min(size, part.available());
                }
                Batch rows = new Batch(size);
                for (BatchCursor part : parts) {
                    rows = rows.withColumns(part.take(size).columns());
                }
                if (!sink.accept(rows)) {
                    return false;
                }
                left -= size;
            }
            return true;
        } finally {
            calls.forEach(GroupedCall::close);
        }
    }

    public long retainedBytes() {
        long total = keys.retainedBytes();
        for (GroupedCall call : calls) {
            total += call.retainedBytes();
        }
        return total;
    }

    private void addToCalls(Batch input, int[] groups) {
        for (GroupedCall call : calls) {
            call.add(input, groups, groupCount());
        }
    }
}
