package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.engine.exec.Cancellation;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;

/// A table may gain partitions while a statement uses it. The statement's snapshot has none of their rows, but whatever
/// goes by the newest rows must not pass them over.
final class LatePartitions {
    /// After so many, a statement is taken to last longer than the time between two new partitions.
    private static final int PATIENT_RESTARTS = 3;

    private static final Duration PAUSE = Duration.ofMillis(2);

    private int restarts;

    /// A commit takes its timestamp before the catalog has its definitions. So a snapshot that was taken while some were
    /// prepared may have rows in a partition that its catalog lacks. This waits until the catalog can tell.
    static void awaitDecisions(
            ClusterClient client, Collection<Long> tables, Cancellation cancellation) {
        while (client
                .callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.ReadUndecided())
                .entries()
                .stream()
                .anyMatch(entry -> tables.contains(entry.oid()))) {
            cancellation.check();
            client.scheduler().sleep(PAUSE);
        }
    }

    /// Starts the statement again if any of these partitioned tables has one that it does not know.
    synchronized void requireNone(
            StatementAttempt attempt, Collection<Long> tables, Supplier<Catalog> newest) {
        if (tables.isEmpty()) {
            return;
        }
        Catalog known = attempt.committed();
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
