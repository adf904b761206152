package io.coppice.datanode.write;

import io.coppice.catalog.model.MissingPartitions;
import io.coppice.catalog.model.PartitionDirectory;
import io.coppice.catalog.model.PartitionPolicy;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.ShardWriter;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;

/// Stands before the writer of a table that makes its own partitions. From the first row that has none it writes
/// nothing more and only reads the keys, so that one restart of the statement makes all that it needs.
final class PartitionGuard implements ShardWriter {
    private final ShardWriter writer;
    private final Table table;
    private final PartitionPolicy policy;
    private final PartitionDirectory directory;
    private final int keyPosition;
    private final BiPredicate<Batch, Integer> isWritten;

    /// The starts of the intervals that lie wholly in one partition.
    private final Set<Long> covered = new HashSet<>();

    /// One key for each interval, by its start.
    private final Map<Long, Long> missing = new HashMap<>();

    private PartitionGuard(
            ShardWriter writer,
            Table table,
            PartitionPolicy policy,
            int keyPosition,
            BiPredicate<Batch, Integer> isWritten) {
        this.writer = writer;
        this.table = table;
        this.policy = policy;
        this.keyPosition = keyPosition;
        this.isWritten = isWritten;
        directory = PartitionDirectory.of(table);
    }

    static ShardWriter around(ShardWriter writer, Table table, WriteAction action) {
        if (!PartitionPolicy.makesPartitions(table)) {
            return writer;
        }
        PartitionPolicy policy = PartitionPolicy.of(table).orElseThrow();
        int position = table.positionOf(policy.key().id());
        return switch (action) {
            case WriteAction.Insert _ ->
                    new PartitionGuard(writer, table, policy, position, (_, _) -> true);
            case WriteAction.Update update when update.assigned().contains(policy.key().id()) ->
                    new PartitionGuard(
                            writer,
                            table,
                            policy,
                            update.newRow().get(position),
                            (rows, row) -> !rows.column(update.row().rowId()).isNull(row));
            case WriteAction.Update _, WriteAction.Delete _, WriteAction.LockRows _ -> writer;
        };
    }

    @Override
    public boolean accept(Batch rows) {
        for (int row = 0; row < rows.size(); row++) {
            if (rows.column(keyPosition).get(row) instanceof Long key
                    && policy.isFinite(key)
                    && isWritten.test(rows, row)) {
                look(key);
            }
        }
        return !missing.isEmpty() || writer.accept(rows);
    }

    private void look(long key) {
        long start = policy.startOf(key);
        if (covered.contains(start) || missing.containsKey(start)) {
            return;
        }
        OptionalLong partition = partitionOf(key);
        if (partition.isEmpty()) {
            missing.put(start, key);
        } else if (partition.equals(partitionOf(start))
                && partition.equals(partitionOf(policy.endOf(key) - 1))) {
            covered.add(start);
        }
        if (missing.size() > MissingPartitions.MAX_PER_STATEMENT) {
            throw MissingPartitions.tooMany(table);
        }
    }

    private OptionalLong partitionOf(long key) {
        return directory.find(new Object[] {key});
    }

    @Override
    public void finish() {
        if (!missing.isEmpty()) {
            throw new MissingPartitions(table.oid(), missing.values()).toError(table);
        }
        writer.finish();
    }

    @Override
    public void close() {
        writer.close();
    }
}
