package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.coordinator.cluster.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Opens the sessions of one coordinator, and tells other nodes which transactions it still runs.
public final class Transactions implements AutoCloseable {
    private final Cluster cluster;
    private final ClusterLocks locks;
    private final Set<TransactionId> running = ConcurrentHashMap.newKeySet();
    private final Set<Long> sessions = ConcurrentHashMap.newKeySet();
    private final PeriodicTask cleaning;

    public Transactions(Cluster cluster) {
        this.cluster = cluster;
        locks = new ClusterLocks(cluster);
        locks.adoptForeign();
        cluster.transport()
                .handle(
                        CommitMessages.StillRunning.class,
                        request ->
                                new CommitMessages.Running(
                                        request.transactions().stream()
                                                .filter(running::contains)
                                                .toList()));
        cleaning =
                PeriodicTask.every(
                        Duration.ofSeconds(1),
                        "session-cleaning",
                        () -> {
                            locks.reviewForeign();
                            dropLeftTemporarySchemas();
                        });
    }

    public TransactionSession openSession(long database) {
        return new ClientSession(this, database);
    }

    /// The table and advisory locks on this coordinator, by [TransactionSession#id].
    public Map<Long, List<HeldLock>> heldLocks() {
        return locks.local().bySession();
    }

    /// Sessions drop their own as they close. This finds those of sessions that could not.
    private void dropLeftTemporarySchemas() {
        for (Schema schema : cluster.catalog().all(Schema.class)) {
            if (schema.isTemporary() && isLeft(schema.name())) {
                try (ClientSession session = new ClientSession(this, schema.database())) {
                    session.dropSchema(schema.name());
                }
            }
        }
    }

    private boolean isLeft(String schema) {
        return schema.startsWith(temporaryPrefix())
                ? !sessions.contains(Long.parseLong(schema.substring(temporaryPrefix().length())))
                : cluster.topology().nodes().stream()
                        .anyMatch(
                                node ->
                                        node.state() == Topology.State.REMOVED
                                                && schema.startsWith(temporaryPrefix(node.id())));
    }

    String temporaryPrefix() {
        return temporaryPrefix(cluster.client().node());
    }

    private static String temporaryPrefix(int coordinator) {
        return Schema.TEMPORARY_PREFIX + coordinator + "_";
    }

    Cluster cluster() {
        return cluster;
    }

    ClusterLocks locks() {
        return locks;
    }

    Set<TransactionId> running() {
        return running;
    }

    Set<Long> sessions() {
        return sessions;
    }

    @Override
    public void close() {
        cleaning.close();
    }
}
