package io.coppice.engine.aggregate;

import io.coppice.engine.function.Environment;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.hash.KeyIndex;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// The groups of a hash aggregation in memory: their keys, and the state of each call.
public final class GroupedRows {
    private final List<Integer> keyColumns;
    private final GroupTable table;
    private final BatchBuilder keys;
    private final List<GroupedStates> states;
    private int[] zeros = {};

    public GroupedRows(PlanNode.Aggregate node, List<SqlType> inputTypes, Environment environment) {
        keyColumns = node.keys();
        table = new GroupTable(keyColumns.size());
        keys = new BatchBuilder(keyColumns.stream().map(inputTypes::get).toList());
        states =
                node.calls().stream()
                        .map(call -> GroupedStates.of(call, node.stage(), inputTypes, environment))
                        .toList();
    }

    public void add(Batch input) {
        if (keyColumns.isEmpty()) {
            zeros = Rows.room(zeros, input.size());
            addToStates(input, zeros);
            return;
        }
        Batch inputKeys = input.select(keyColumns);
        int[] groups = table.add(inputKeys);
        keys.append(inputKeys, table.firstRows(), table.newGroups());
        addToStates(input, groups);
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
        addToStates(
                new BatchBuffer().keep(input, known, known.length),
                Arrays.stream(known).map(row -> groups[row]).toArray());
        return new BatchBuffer().keep(input, unknown, unknown.length);
    }

    public int groupCount() {
        return keyColumns.isEmpty() ? 1 : table.size();
    }

    /// One row for each group: its keys, then its results.
    public Batch results() {
        int count = groupCount();
        return new Batch(count, keys.build().columns())
                .withColumns(
                        states.stream().map(state -> state.results(count)).toArray(Vector[]::new));
    }

    public long retainedBytes() {
        long total = table.retainedBytes() + keys.retainedBytes();
        for (GroupedStates state : states) {
            total += state.retainedBytes();
        }
        return total;
    }

    private void addToStates(Batch input, int[] groups) {
        for (GroupedStates state : states) {
            state.add(input, groups, groupCount());
        }
    }
}
