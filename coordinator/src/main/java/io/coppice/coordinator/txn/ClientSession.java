package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Schema;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.exec.Cancellation;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A session's state on its coordinator.
final class ClientSession implements TransactionSession {
    private static final Logger LOG = LoggerFactory.getLogger(ClientSession.class);
    private static final Duration PATIENCE_AT_CLOSE = Duration.ofSeconds(1);

    private final Transactions node;
    private final long database;
    private final long id;
    private final AtomicLong numbers = new AtomicLong();
    private final LockGrant connection;
    private final List<LockGrant> advisory = new CopyOnWriteArrayList<>();
    private final SessionSequences sequences;
    private final Listener listener;
    private final Set<Long> transientTables = ConcurrentHashMap.newKeySet();

    private volatile boolean hasTemporarySchema;
    private @Nullable ClientTransaction transaction;

    /// Zero until it is asked for.
    private volatile long transactionNumber;

    ClientSession(Transactions node, long database) {
        this.node = node;
        this.database = database;
        sequences = new SessionSequences(node.cluster().client());
        id = node.cluster().client().now().timestamp();
        listener = new Listener(database, reason -> node.terminate(id, reason));
        node.locks().lease().require();
        // Each statement checks that the database still exists, so this lock may outlast a lease.
        connection =
                new LockGrant(
                        node.cluster().client().node(),
                        0,
                        id,
                        0,
                        LockGrant.Key.of(database),
                        TableLock.ACCESS_SHARE);
        node.locks().acquire(connection, new LockWaits.Waiter(id, 0, new Cancellation()));
        node.sessions().add(id);
    }

    @Override
    public long id() {
        return id;
    }

    long database() {
        return database;
    }

    LockGrant newGrant(LockGrant.Key key, TableLock mode) {
        return new LockGrant(
                connection.coordinator(),
                node.locks().lease().require(),
                id,
                numbers.incrementAndGet(),
                key,
                mode);
    }

    /// That of its oldest advisory lock, or zero.
    long lease() {
        Iterator<LockGrant> oldestFirst = advisory.iterator();
        return oldestFirst.hasNext() ? oldestFirst.next().lease() : 0;
    }

    @Override
    public ClientTransaction begin(Isolation isolation, boolean readOnly) {
        transactionNumber = 0;
        transaction =
                new ClientTransaction(
                        node,
                        this,
                        new TransactionId(connection.coordinator(), id, numbers.incrementAndGet()),
                        isolation,
                        readOnly);
        return transaction;
    }

    @Override
    public String temporarySchema() {
        return node.temporaryPrefix() + id;
    }

    /// Those that are emptied at each commit.
    Set<Long> transientTables() {
        return transientTables;
    }

    String useTemporarySchema() {
        hasTemporarySchema = true;
        return temporarySchema();
    }

    @Override
    public SessionSequences sequences() {
        return sequences;
    }

    @Override
    public Listener listener() {
        return listener;
    }

    @Override
    public double notificationQueueUsage() {
        return node.notifier().queueUsage();
    }

    @Override
    public synchronized long transactionNumber() {
        if (transactionNumber == 0) {
            transactionNumber = node.cluster().client().now().timestamp();
        }
        return transactionNumber;
    }

    @Override
    public boolean hasTransactionNumber() {
        return transactionNumber != 0
                || (transaction != null
                        && (!transaction.participants().leaders().isEmpty()
                                || transaction.edits().size() > 0));
    }

    LockGrant newAdvisoryGrant(AdvisoryKey key, boolean shared) {
        return newGrant(keyOf(key), advisoryMode(shared));
    }

    private LockGrant.Key keyOf(AdvisoryKey key) {
        return new LockGrant.Key(
                key.pair() ? LockGrant.Space.ADVISORY_PAIR : LockGrant.Space.ADVISORY,
                database,
                key.value());
    }

    private static TableLock advisoryMode(boolean shared) {
        return shared ? TableLock.ROW_SHARE : TableLock.EXCLUSIVE;
    }

    boolean holds(LockGrant grant) {
        return advisory.contains(grant);
    }

    void keep(LockGrant grant) {
        advisory.add(grant);
    }

    @Override
    public boolean advisoryUnlock(AdvisoryKey key, boolean shared) {

        Predicate<LockGrant> matches =
                held -> held.key().equals(keyOf(key)) && held.mode() == advisoryMode(shared);
        List<LockGrant> one = advisory.stream().filter(matches).limit(1).toList();
        node.locks().release(one);
        return advisory.removeAll(one);
    }

    @Override
    public void advisoryUnlockAll() {
        node.locks().release(advisory);
        advisory.clear();
    }

    /// Nothing outside a temporary schema depends on what is in it.
    void dropSchema(String name) {
        Transaction dropping = begin(Isolation.READ_COMMITTED, false);
        dropping.execute(
                new Cancellation(),
                LockWaits.Timeouts.of(PATIENCE_AT_CLOSE.toMillis()),
                scope -> {
                    Optional<Schema> schema = scope.catalog().findSchema(database, name);
                    schema.ifPresent(
                            found -> {
                                scope.catalog()
                                        .entriesIn(found.oid())
                                        .forEach(entry -> scope.editor().drop(entry.oid()));
                                scope.editor().drop(found.oid());
                            });
                    return schema;
                });
        dropping.commit();
    }

    @Override
    public void close() {
        node.notifier().forget(listener);
        rollBack();
        advisoryUnlockAll();
        try {
            if (hasTemporarySchema) {
                dropSchema(temporarySchema());
            }
        } catch (SqlError e) {
            LOG.debug("A temporary schema will be dropped later", e);
            rollBack();
        } finally {
            node.locks().release(List.of(connection));
            node.sessions().remove(id);
        }
    }

    private void rollBack() {
        if (transaction != null) {
            transaction.rollback();
        }
    }
}
