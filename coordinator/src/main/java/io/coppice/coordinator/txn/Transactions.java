package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.engine.error.SqlError;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Opens the sessions of one coordinator, and tells other nodes which transactions it still runs.
public final class Transactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);
    private static final Duration PATIENCE_AT_CLOSE = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final ClusterLocks locks;
    private final CatalogLease catalogLease;
    private final Notifier notifier;
    private final Set<TransactionId> running = ConcurrentHashMap.newKeySet();
    private final Set<Long> sessions = ConcurrentHashMap.newKeySet();
    private final List<PeriodicTask> tasks;
    private volatile BiConsumer<Long, SqlError> terminator = (_, _) -> {};

    public Transactions(Cluster cluster) {
        this.cluster = cluster;
        locks = new ClusterLocks(cluster.client(), cluster.waits());
        catalogLease = new CatalogLease(cluster.client(), locks, cluster::takeSnapshot);
        notifier = new Notifier(cluster.client(), locks);
        cluster.transport().handle(CommitMessages.StillRunning.class, this::stillRunning);
        tasks =
                List.of(
                        PeriodicTask.every(
                                CoordinatorLease.ROUND, "lease-renewal", locks.lease()::renew),
                        PeriodicTask.every(
                                CoordinatorLease.ROUND, "lease-review", this::reviewLease),
                        PeriodicTask.every(
                                CoordinatorLease.ROUND, "catalog-lease", this::renewCatalogLease),
                        PeriodicTask.every(
                                Duration.ofMillis(500), "lock-review", locks::reviewForeign),
                        PeriodicTask.every(
                                Duration.ofMillis(500), "listener-review", notifier::review),
                        PeriodicTask.every(
                                Duration.ofSeconds(1),
                                "session-cleaning",
                                this::dropLeftTemporarySchemas));
    }

    /// Waits until locks can be granted.
    public void awaitLease() {
        while (true) {
            try {
                locks.lease().require();
                return;
            } catch (SqlError e) {
                cluster.client().requireRunning();
                LOG.warn("Not ready yet: {}", e.getMessage());
            }
        }
    }

    /// @param terminator ends the session with a [TransactionSession#id], without waiting for it
    public void onSessionLost(BiConsumer<Long, SqlError> terminator) {
        this.terminator = terminator;
    }

    private void reviewLease() {
        locks.lease().review();
        locks.sessionsWithLostLocks()
                .forEach(session -> terminate(session, ClusterLocks.locksLost()));
    }

    /// Beside the catalog's leader it would save nothing, and hold back the cleaning of old versions.
    private void renewCatalogLease() {
        if (cluster.client().isCatalogNear()) {
            catalogLease.drop();
        } else {
            catalogLease.renew();
        }
    }

    /// The newest committed catalog.
    Catalog catalog() {
        try (Snapshot leased = catalogLease.borrow()) {
            return leased != null ? leased.catalog() : cluster.catalog();
        }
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
                : cluster.topology().nodes().stream().anyMatch(node -> wasOwnerOf(node, schema));
    }

    private static boolean wasOwnerOf(Topology.Node node, String schema) {
        return node.state() == Topology.State.REMOVED
                && schema.startsWith(temporaryPrefix(node.id()));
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

    CatalogLease catalogLease() {
        return catalogLease;
    }

    Notifier notifier() {
        return notifier;
    }

    void terminate(long session, SqlError reason) {
        terminator.accept(session, reason);
    }

    Set<TransactionId> running() {
        return running;
    }

    Set<Long> sessions() {
        return sessions;
    }

    @Override
    public void close() {
        tasks.forEach(PeriodicTask::stop);
        CompletableFuture.runAsync(locks.lease()::release, cluster.client().scheduler())
                .exceptionally(_ -> null) // The lease ends by itself.
                .completeOnTimeout(null, PATIENCE_AT_CLOSE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private CommitMessages.Running stillRunning(CommitMessages.StillRunning request) {
        return new CommitMessages.Running(
                request.transactions().stream().filter(running::contains).toList());
    }
}
