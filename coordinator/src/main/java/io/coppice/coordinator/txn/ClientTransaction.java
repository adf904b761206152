package io.coppice.coordinator.txn;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.commit.ReadCheck;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.coordinator.cluster.Usage;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.transport.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A transaction on its coordinator. Its rows and row locks are on the leaders that it has joined.
final class ClientTransaction implements Transaction {
    /// Classes of errors: of connections, rollbacks, operators and Coppice itself.
    private static final Set<String> NOT_CAUSED_BY_OTHERS = Set.of("08", "40", "57", "XX");

    /// Each attempt keeps its locks and so gets further. Only a fault could use these up.
    private static final int MAX_ATTEMPTS = 1000;

    /// A statement that keeps falling behind other writers catches up with a new snapshot.
    private static final int ATTEMPTS_PER_SNAPSHOT = 32;

    private static final int MAX_ATTEMPTS_WITHOUT_LEADER = 5;

    /// It grows with each attempt, so that together they outlast an election.
    private static final Duration PAUSE_WITHOUT_LEADER = Duration.ofMillis(500);

    /// A point that the transaction's writes, DDL and notifications can be taken back to.
    record UndoMark(int statement, int edits, int actions, DeferredChecks deferred) {}

    private record Savepoint(String name, UndoMark mark, int locks, boolean readOnly) {}

    private final Transactions node;
    private final ClientSession session;
    private final TransactionId id;
    private final Participants participants;
    private final CatalogEdits edits = new CatalogEdits();
    private final ChannelActions actions = new ChannelActions();
    private final AtomicInteger statements = new AtomicInteger();
    private final List<LockGrant> locks = new ArrayList<>();
    private final Map<LockGrant.Key, List<TableLock>> modesHeld = new HashMap<>();
    private final List<Savepoint> savepoints = new ArrayList<>();
    private final List<Consumer<StatementScope>> lastSteps = new ArrayList<>();
    private final Set<Long> written = ConcurrentHashMap.newKeySet();
    private final Set<Long> rerouted = ConcurrentHashMap.newKeySet();
    private final LatePartitions latePartitions = new LatePartitions();
    private final SerialReads serialReads = new SerialReads();
    private Isolation isolation;
    private volatile boolean readOnly;
    private volatile boolean sharesRows;
    private volatile DeferredChecks deferred = DeferredChecks.NONE;
    private @Nullable Snapshot fixed;
    private boolean hasRead;

    /// Why it can only roll back: some group's part could not be undone.
    private volatile SqlError.@Nullable Report doom;

    private boolean ended;

    /// The last statement after which all its groups have been found to hold it still.
    private volatile int confirmedThrough;

    ClientTransaction(
            Transactions node,
            ClientSession session,
            TransactionId id,
            Isolation isolation,
            boolean readOnly) {
        this.node = node;
        this.session = session;
        this.id = id;
        this.isolation = isolation;
        this.readOnly = readOnly;
        participants =
                new Participants(
                        node.cluster().client(), node.catalogLease(), node.locks().lease(), id);
    }

    @Override
    public <T> T execute(
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            Function<StatementScope, T> body) {
        return execute(cancellation, timeouts, false, body);
    }

    @Override
    public <T> T executePlan(
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            Function<StatementScope, T> body) {
        return execute(cancellation, timeouts, true, body);
    }

    private <T> T execute(
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            boolean onePlan,
            Function<StatementScope, T> body) {
        UndoMark before = mark();
        AdvisoryHolds holds = new AdvisoryHolds();
        boolean hadRead = hasRead();
        boolean wrote = false;
        int leaderless = 0;
        Recheck recheck = null;
        requireUsable();
        for (int attempts = 1; ; attempts++) {
            try (StatementAttempt attempt =
                    new StatementAttempt(
                            node,
                            session,
                            this,
                            cancellation,
                            timeouts,
                            holds,
                            recheck,
                            onePlan && attempts == 1)) {
                try {
                    T result = body.apply(attempt);
                    attempt.finish();
                    return result;
                } catch (RuntimeException | Error e) {
                    SqlError error = SqlError.from(e);
                    boolean leaderMoved =
                            ClusterClient.wasNotCarriedOut(error)
                                    || error.state() == SqlState.CONNECTION_FAILURE;
                    boolean again = attempt.mayRestart() && !cancellation.isCancelled();
                    if (again && leaderMoved) {
                        again = ++leaderless < MAX_ATTEMPTS_WITHOUT_LEADER;
                    } else if (again) {
                        again = error.state().restartsStatement() && attempts < MAX_ATTEMPTS;
                    }
                    if (leaderMoved) {
                        node.cluster().client().doubtLeaders();
                    }
                    confirmedThrough = 0; // It has gone on since the statements inside it.
                    wrote |= attempt.wrote();
                    if (wrote) {
                        undo(before, again);
                    }
                    if (!again && leaderMoved) {
                        throw lostNode(error);
                    }
                    if (!again && e instanceof SqlError) {
                        throw catalog().withSchemaName(error);
                    }
                    if (!again) {
                        throw e;
                    }
                    if (leaderMoved) {
                        pauseForElection(leaderless);
                    }
                    requireUsable();
                    boolean keepsSnapshot =
                            error.state() == SqlState.RECHECK_ROWS
                                    && attempts % ATTEMPTS_PER_SNAPSHOT != 0;
                    recheck = keepsSnapshot ? attempt.recheck() : null;
                }
            }
            holds.startAgain();
            if (!hadRead) {
                forgetSnapshot();
            }
        }
    }

    @Override
    public SqlError blame(SqlError error) {
        if (ended || NOT_CAUSED_BY_OTHERS.contains(error.state().code().substring(0, 2))) {
            return error;
        }
        try {
            requireUsable();
            int last = statements.get();
            if (confirmedThrough < last) {
                participants.confirmOpen();
                confirmedThrough = last;
            }
            return error;
        } catch (SqlError loss) {
            return loss.state() == SqlState.SERIALIZATION_FAILURE ? loss : error;
        }
    }

    private void pauseForElection(int failures) {
        node.cluster().client().scheduler().sleep(PAUSE_WITHOUT_LEADER.multipliedBy(failures - 1L));
    }

    /// To a client, a state of class 08 would say that its own connection had failed.
    private static SqlError lostNode(SqlError cause) {
        return SqlError.of(
                        SqlState.SERIALIZATION_FAILURE,
                        "could not serialize access because a datanode was lost during the statement")
                .detail("%s", cause.getMessage())
                .hint("Run the transaction again.");
    }

    UndoMark mark() {
        return new UndoMark(statements.get(), edits.size(), actions.size(), deferred);
    }

    void undo(UndoMark mark, boolean keepLocks) {
        edits.truncate(mark.edits());
        actions.truncate(mark.actions());
        deferred = mark.deferred();
        try {
            int last = statements.get();
            participants.undo(mark.statement(), last, keepLocks);
            confirmedThrough = last;
        } catch (SqlError e) {
            doom = e.report();
        }
    }

    void requireUsable() {
        SqlError.Report reason = doom;
        if (reason != null) {
            throw reason.toError();
        }
        if (ended) {
            throw new IllegalStateException("transaction " + id + " has ended");
        }
    }

    TransactionId id() {
        return id;
    }

    Participants participants() {
        return participants;
    }

    /// It counts as running from here on, so that recovery leaves its locks alone.
    Address join(int group) {
        node.running().add(id);
        noteWriting();
        return participants.join(group);
    }

    Address joinToRead(int group) {
        node.running().add(id);
        return participants.joinToRead(group);
    }

    private void noteWriting() {
        if (!readOnly) {
            serialReads.noteWriting();
        }
    }

    /// One that can never commit a write takes its place in the serial order at its snapshot, and needs no check.
    synchronized boolean recordsReads() {
        return isolation == Isolation.SERIALIZABLE
                && (!readOnly
                        || serialReads.mayHaveWritten()
                        || edits.size() > 0
                        || Lists.any(savepoints, savepoint -> !savepoint.readOnly()));
    }

    /// The snapshot's catalog comes first, since the transaction still sees the partitions that were detached later.
    synchronized void noteReadPartitioned(long oid, Catalog committed) {
        if (fixed != null) {
            serialReads.notePartitioned(oid, fixed.catalog());
        }
        serialReads.notePartitioned(oid, committed);
    }

    private synchronized @Nullable ReadCheck readCheck() {
        return isolation == Isolation.SERIALIZABLE && fixed != null
                ? serialReads.check(id, fixed.timestamp())
                : null;
    }

    /// [#join] by a request that the caller will send.
    SoleTask.Join joinByRequest(int group, Address leader) {
        return new SoleTask.Join() {
            @Override
            public void beforeSending() {
                node.running().add(id);
                noteWriting();
                participants.add(group, leader);
            }

            @Override
            public void refused() {
                participants.remove(group);
            }
        };
    }

    CatalogEdits edits() {
        return edits;
    }

    ChannelActions actions() {
        return actions;
    }

    DeferredChecks deferred() {
        return deferred;
    }

    void setDeferred(DeferredChecks checks) {
        deferred = checks;
    }

    @Override
    public boolean hasDeferredChecks() {
        return !deferred.isEmpty();
    }

    @Override
    public int lastStatement() {
        return statements.get();
    }

    @Override
    public List<Integer> findChanged(Table table, int shardIndex, long[] ids, int since) {
        int group = table.distribution().groups().get(shardIndex);
        long shard = table.shardIds().get(shardIndex);
        return participants
                .call(group, new ShardMessages.FindChanged(group, id, shard, ids, since))
                .places();
    }

    int nextStatement() {
        return statements.incrementAndGet();
    }

    /// What [#nextStatement] will give.
    int upcomingStatement() {
        return statements.get() + 1;
    }

    void noteWritten(long table) {
        written.add(table);
    }

    /// Says that it writes to a table that is not temporary.
    void noteSharingRows() {
        sharesRows = true;
    }

    LatePartitions latePartitions() {
        return latePartitions;
    }

    void noteRerouted(long table) {
        rerouted.add(table);
    }

    boolean hasRerouted(long table) {
        return rerouted.contains(table);
    }

    void beforeCommit(Consumer<StatementScope> step) {
        lastSteps.add(step);
    }

    /// The timestamp to read at, given the statement's own snapshot.
    synchronized long readAt(Snapshot ofStatement) {
        hasRead = true;
        if (isolation.keepsSnapshot() && fixed == null) {
            fixed = ofStatement.share();
        }
        return (fixed != null ? fixed : ofStatement).timestamp();
    }

    /// The newest definitions, but a partition's rows stay with their table for a snapshot that has seen them there.
    synchronized Catalog catalogAt(Snapshot ofStatement) {
        Catalog newest = ofStatement.catalog();
        return fixed == null ? newest : newest.detachingAsIn(fixed.catalog());
    }

    /// Whether a key's entries were made before the snapshot that the transaction keeps, if it keeps one.
    synchronized boolean snapshotHas(long table, GlobalKey key) {
        return fixed == null
                || (fixed.catalog().find(table).orElse(null) instanceof Table old
                        && old.globalKeys().contains(key));
    }

    private synchronized boolean hasRead() {
        return hasRead;
    }

    private synchronized void forgetSnapshot() {
        if (fixed != null) {
            fixed.close();
            fixed = null;
        }
    }

    synchronized boolean holds(LockGrant.Key key, TableLock mode) {
        return Lists.any(modesHeld.getOrDefault(key, List.of()), held -> held.covers(mode));
    }

    synchronized void keep(LockGrant grant) {
        locks.add(grant);
        modesHeld.computeIfAbsent(grant.key(), _ -> new ArrayList<>(1)).add(grant.mode());
    }

    /// That of the oldest lock which it or its session holds, or zero.
    synchronized long lease() {
        long own = locks.isEmpty() ? 0 : locks.getFirst().lease();
        long ofSession = session.lease();
        return own == 0 || ofSession == 0 ? Math.max(own, ofSession) : Math.min(own, ofSession);
    }

    private synchronized void releaseLocksFrom(int first) {
        List<LockGrant> tail = locks.subList(first, locks.size());
        node.locks().release(tail);
        tail.forEach(grant -> requireNonNull(modesHeld.get(grant.key())).removeLast());
        tail.clear();
    }

    @Override
    public Catalog catalog() {
        return edits.over(node.catalog());
    }

    @Override
    public synchronized Isolation isolation() {
        return isolation;
    }

    @Override
    public synchronized void setIsolation(Isolation wanted) {
        if (wanted != isolation && (hasRead || !savepoints.isEmpty())) {
            throw SqlError.of(
                    SqlState.ACTIVE_SQL_TRANSACTION,
                    hasRead
                            ? "SET TRANSACTION ISOLATION LEVEL must be called before any query"
                            : "SET TRANSACTION ISOLATION LEVEL must not be called in a subtransaction");
        }
        isolation = wanted;
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public void setReadOnly(boolean wanted) {
        if (readOnly && !wanted && (hasRead() || !savepoints.isEmpty())) {
            throw SqlError.of(
                    SqlState.ACTIVE_SQL_TRANSACTION,
                    savepoints.isEmpty()
                            ? "transaction read-write mode must be set before any query"
                            : "cannot set transaction read-write mode inside a read-only transaction");
        }
        readOnly = wanted;
    }

    @Override
    public synchronized void savepoint(String name) {
        savepoints.add(new Savepoint(name, mark(), locks.size(), readOnly));
    }

    @Override
    public void rollbackTo(String name) {
        int place = find(name);
        Savepoint savepoint = savepoints.get(place);
        savepoints.subList(place + 1, savepoints.size()).clear();
        undo(savepoint.mark(), false);
        requireUsable();
        releaseLocksFrom(savepoint.locks());
        readOnly = savepoint.readOnly();
    }

    @Override
    public void release(String name) {
        List<Savepoint> ended = savepoints.subList(find(name), savepoints.size());
        readOnly = ended.getFirst().readOnly();
        ended.clear();
    }

    private int find(String name) {
        int place = savepoints.size() - 1;
        while (place >= 0 && !savepoints.get(place).name().equals(name)) {
            place--;
        }
        if (place < 0) {
            throw SqlError.of(
                    SqlState.INVALID_SAVEPOINT_SPECIFICATION,
                    "savepoint \"%s\" does not exist",
                    name);
        }
        return place;
    }

    @Override
    public void commit() {
        try {
            requireUsable();
            if (hasDeferredChecks()) {
                throw new IllegalStateException("transaction " + id + " has checks left to make");
            }
            Lists.filter(session.transientTables(), this::mayHaveWritten)
                    .forEach(table -> beforeCommit(scope -> empty(scope, table)));
            lastSteps.forEach(
                    step ->
                            execute(
                                    new Cancellation(),
                                    LockWaits.Timeouts.NONE,
                                    scope -> {
                                        step.accept(scope);
                                        return scope;
                                    }));
            List<CatalogMessages.Change> definitions = edits.net();
            if (!definitions.isEmpty()) {
                node.running().add(id);
            }
            long lease = lease();
            node.locks().requireLease(lease);
            Runnable commit =
                    () -> participants.commit(definitions, sharesRows, lease, readCheck());
            if (actions.size() == 0) {
                commit.run();
            } else {
                node.notifier().commit(id, session.listener(), actions, commit);
            }
        } catch (RuntimeException | Error e) {
            rollback();
            throw e;
        }
        written.forEach(node.cluster().statistics()::noteWritten);
        node.cluster().usage().add(session.database(), Usage.Measure.COMMITS, 1);
        end();
    }

    /// A write through a partitioned table is noted under that table alone.
    private boolean mayHaveWritten(long oid) {
        return written.contains(oid)
                || (catalog().find(oid).orElse(null) instanceof Table table
                        && table.parent() != null
                        && mayHaveWritten(table.parent()));
    }

    private static void empty(StatementScope scope, long oid) {
        if (scope.catalog().find(oid).orElse(null) instanceof Table table) {
            renewShards(table, scope);
        }
    }

    private static void renewShards(Table table, StatementScope scope) {
        scope.editor()
                .put(
                        table.edited(
                                draft -> {
                                    int count = table.shardIds().size();
                                    draft.shardIds = scope.editor().newShardIds(count);
                                }));
    }

    @Override
    public void rollback() {
        if (!ended) {
            participants.abandon();
            node.cluster().usage().add(session.database(), Usage.Measure.ROLLBACKS, 1);
            end();
        }
    }

    private void end() {
        ended = true;
        participants.releaseReaders();
        forgetSnapshot();
        node.running().remove(id);
        releaseLocksFrom(0);
    }
}
