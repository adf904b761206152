package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import java.util.Collection;
import java.util.function.Supplier;

/// A table may gain partitions while a statement uses it. The statement's snapshot has none of their rows, but whatever
/// goes by the newest rows must not pass them over.
final class LatePartitions {
    /// After so many, a statement is taken to last longer than the time between two new partitions.
    private static final int PATIENT_RESTARTS = 3;

    private int restarts;

    /// Starts the statement again if any of these partitioned tables has one that it does not know.
    synchronized void requireNone(
            StatementAttempt attempt, Collection<Long> tables, Supplier<Catalog> newest) {
        if (tables.isEmpty()) {
            return;
        }
        Catalog known = attempt.planned();
        Catalog now = newest.get();
        if (now.version() == known.version()) {
            return;
        }
        for (long oid : tables) {
            if (now.find(oid).orElse(null) instanceof Table table && table.partitioning() != null) {
                for (Partitioning.Partition partition : table.partitioning().partitions()) {
                    if (!isPartition(partition.table(), oid, known)) {
                        restart(attempt, oid);
                    }
                }
            }
        }
    }

    private static boolean isPartition(long oid, long parent, Catalog catalog) {
        return catalog.find(oid).orElse(null) instanceof Table table
                && Long.valueOf(parent).equals(table.parent());
    }

    private void restart(StatementAttempt attempt, long table) {
        if (++restarts > PATIENT_RESTARTS) {
            attempt.lockOnly(table, TableLock.SHARE_UPDATE_EXCLUSIVE, false);
        }
        throw AttemptLocks.concurrentDdl();
    }
}
