package io.coppice.coordinator.txn;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.cluster.task.LockStoredRows;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One attempt at a statement.
final class StatementAttempt implements StatementScope, TriggerScope, AutoCloseable {
    private final Transactions node;
    private final ClientSession session;
    private final ClientTransaction transaction;
    private final Cancellation cancellation;
    private final LockWaits.Timeouts timeouts;
    private final long lockClock;

    /// The newest catalog that this statement, or one around or inside it, has come to know.
    private final AtomicReference<Catalog> committed;

    /// The one that its plans are made with.
    private volatile Catalog planned;

    private final PlanAdmission admission;
    private final GroupRoutes routes;

    /// The tables that it has changed, as it found them.
    private final Map<Long, Optional<Table>> redefined = new ConcurrentHashMap<>(0);

    private final AdvisoryHolds advisoryHolds;
    private final AttemptLocks locks;
    private final @Nullable StatementAttempt outer;

    /// An undo takes back a range of statements, so those inside this one take turns.
    private final ReentrantLock nesting = new ReentrantLock();

    private final StatementSnapshot snapshot;

    private volatile int statement;
    private volatile boolean readsLatest;
    private volatile boolean wrote;
    private volatile boolean hasNested;

    private volatile boolean restartForbidden;
    private volatile boolean firesTriggers = true;
    private volatile boolean postponesKeyChecks;
    private volatile ActionRunner actionRunner = ActionRunner.NONE;

    /// @param recheck null to take a new snapshot
    /// @param optimistic whether it runs one plan, and may yet start again with more care
    StatementAttempt(
            Transactions node,
            ClientSession session,
            ClientTransaction transaction,
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            AdvisoryHolds advisoryHolds,
            @Nullable Recheck recheck,
            boolean optimistic) {

        this.node = node;
        this.advisoryHolds = advisoryHolds;
        this.session = session;
        this.transaction = transaction;
        this.cancellation = cancellation;
        this.timeouts = timeouts;
        outer = null;
        lockClock = recheck != null ? recheck.lockClock() : node.locks().local().clock();
        boolean mayBorrow = optimistic && transaction.isolation() == Isolation.READ_COMMITTED;
        snapshot =
                recheck != null
                        ? StatementSnapshot.of(node, recheck.snapshot())
                        : StatementSnapshot.take(node, mayBorrow);
        planned = transaction.catalogAt(snapshot.current());
        committed = new AtomicReference<>(planned);
        locks =
                new AttemptLocks(
                        this, node, session, transaction, timeouts, advisoryHolds, lockClock);
        admission = new PlanAdmission(this, transaction, null);
        routes = new GroupRoutes(this, node.cluster(), transaction, timeouts, optimistic);
        statement = transaction.nextStatement();
        try {
            node.locks().requireLease(transaction.lease());
            if (planned.find(session.database()).isEmpty()) {
                throw SqlError.of(
                        SqlState.ADMIN_SHUTDOWN,
                        "terminating connection because its database has been dropped");
            }
        } catch (SqlError e) {
            snapshot.close();
            throw e;
        }
    }

    /// An inner statement starts from the outer one's snapshot and catalog.
    private StatementAttempt(StatementAttempt outer) {
        this.outer = outer;
        node = outer.node;
        session = outer.session;
        transaction = outer.transaction;
        cancellation = outer.cancellation;
        timeouts = outer.timeouts;
        advisoryHolds = outer.advisoryHolds;
        lockClock = outer.lockClock;
        committed = outer.committed;
        planned = committed();
        locks =
                new AttemptLocks(
                        this, node, session, transaction, timeouts, advisoryHolds, lockClock);

        snapshot = StatementSnapshot.of(node, outer.shareSnapshot());
        admission = new PlanAdmission(this, transaction, outer.admission);
        routes = new GroupRoutes(this, node.cluster(), transaction, timeouts, false);
        readsLatest = outer.readsLatest;
        restartForbidden = outer.restartForbidden;
        statement = transaction.nextStatement();
    }

    @Override
    public <T> T nest(Function<StatementScope, T> body) {
        nesting.lock();
        try {
            hasNested = true;
            transaction.requireUsable();
            sendDefinitions();
            return runInner(transaction.mark(), body);
        } finally {
            nesting.unlock();
        }
    }

    private <T> T runInner(ClientTransaction.UndoMark before, Function<StatementScope, T> body) {
        StatementAttempt inner = new StatementAttempt(this);
        try (inner) {
            T result = body.apply(inner);
            inner.finish();
            return result;
        } catch (RuntimeException | Error e) {
            if (inner.wrote) {
                transaction.undo(before, SqlError.from(e).state().restartsStatement());
            }
            throw e;
        } finally {
            if (inner.wrote) {
                wrote = true;
            }
            if (inner.restartForbidden) {
                forbidRestart();
            }
        }
    }

    @Override
    public Catalog catalog() {
        return transaction.edits().over(committed());
    }

    @Override
    public Cancellation cancellation() {
        return cancellation;
    }

    @Override
    public CatalogEditor editor() {
        return new AttemptCatalogEditor(node.cluster(), session, transaction, this);
    }

    @Override
    public void admit(DistributedPlan plan) {
        sendDefinitions();
        admission.admit(plan);
        if (readsLatest) {
            transaction
                    .latePartitions()
                    .requireNone(this, plan.parents(), snapshot.current()::catalog);
        }
        if (snapshot.isBorrowed() && admission.plans().shape() != PlanShape.OTHER) {
            transaction.readAt(snapshot.current());
        } else {
            timestamp();
        }
    }

    @Override
    public void lock(long oid, TableLock mode, boolean nowait) {
        locks.lock(oid, mode, nowait);
    }

    @Override
    public void lockOnly(long oid, TableLock mode, boolean nowait) {
        locks.lockOnly(oid, mode, nowait);
    }

    @Override
    public boolean advisoryLock(
            TransactionSession.AdvisoryKey key, boolean shared, boolean forSession, boolean wait) {
        return locks.advisoryLock(key, shared, forSession, wait);
    }

    AttemptLocks locks() {
        return locks;
    }

    PlanAdmission admission() {
        return admission;
    }

    StatementSnapshot snapshot() {
        return snapshot;
    }

    void noteWriting() {
        wrote = true;
    }

    @Override
    public Address leaderOf(int group, boolean writes) {
        return routes.leaderOf(group, writes);
    }

    @Override
    public SoleTask soleTask(int group, boolean writes) {
        return routes.soleTask(group, writes);
    }

    @Override
    public TransactionHandle handle() {
        return routes.handle();
    }

    @Override
    public List<Integer> lockRows(
            int group, int shardIndex, WriteAction.LockRows action, Batch rows) {
        return callJoined(
                        group,
                        handle -> new LockStoredRows(group, handle, shardIndex, action, rows))
                .places();
    }

    /// Null if the next attempt needs a new snapshot. The statements of a function have their own.
    @Nullable Recheck recheck() {
        boolean possible =
                !hasNested
                        && !readsLatest
                        && !snapshot.isBorrowed()
                        && admission.plans().suitRecheck(catalog());
        return possible ? new Recheck(snapshot.current().share(), lockClock) : null;
    }

    long timestamp() {
        return readsLatest ? snapshot.own().timestamp() : transaction.readAt(snapshot.own());
    }

    boolean recordsReads() {
        return transaction.recordsReads();
    }

    /// The catalog without the transaction's own DDL.
    Catalog committed() {
        return requireNonNull(committed.get());
    }

    /// [#committed] as it was for its plans, before any function that they call moved on.
    Catalog planned() {
        return planned;
    }

    @Override
    public boolean catchUp() {
        readLatest();
        Catalog before = planned;
        planned = adopt(snapshot.current().catalog());
        return planned.version() != before.version();
    }

    /// Lets the functions that it calls from now on see these definitions. Only for READ COMMITTED.
    Catalog adopt(Catalog fresh) {
        return committed.updateAndGet(known -> fresh.version() > known.version() ? fresh : known);
    }

    void readLatest() {
        if (recordsReads()) {
            transaction.readAt(
                    snapshot.own()); // They are validated from the transaction's snapshot on.
        }
        snapshot.renew();
        readsLatest = true;
    }

    /// Call once the writers that may have made partitions of these tables have ended. See [LatePartitions].
    void requireAllPartitionsOf(Collection<Long> tables) {
        transaction.latePartitions().requireNone(this, tables, node::catalog);
    }

    Snapshot shareSnapshot() {
        return snapshot.own().share();
    }

    @Override
    public void forbidRestart() {
        snapshot.confirm();
        restartForbidden = true;
    }

    boolean hasNested() {
        return hasNested;
    }

    @Override
    public Optional<KeyTable> keyTableFor(long table, long index) {
        Catalog catalog = catalog();
        GlobalKey key = catalog.table(table).globalKeyOf(index).orElse(null);
        boolean agrees =
                key != null
                        && (readsLatest || transaction.snapshotHas(table, key))
                        && isAsInSnapshot(table)
                        && (outer == null || outer.admission.writesUnderWay(table) == 0);
        return agrees ? Optional.of(catalog.keyTable(requireNonNull(key))) : Optional.empty();
    }

    private boolean isAsInSnapshot(long table) {
        Catalog then = snapshot.current().catalog();
        return transaction.isolation().keepsSnapshot()
                || then.version() == committed().version()
                || then.find(table).equals(committed().find(table));
    }

    boolean mayRestart() {
        return !restartForbidden;
    }

    @Override
    public boolean wrote() {
        return wrote;
    }

    @Override
    public boolean mayHaveMovedRowsOf(long table) {
        return transaction.hasRerouted(table);
    }

    @Override
    public void advance() {
        settle();
        nextStep();
    }

    int statement() {
        return statement;
    }

    void nextStep() {
        statement = transaction.nextStatement();
    }

    @Override
    public void setReplica(boolean replica) {
        firesTriggers = !replica;
    }

    @Override
    public void setActionRunner(ActionRunner runner) {
        actionRunner = runner;
    }

    @Override
    public void postponeKeyChecks() {
        postponesKeyChecks = true;
    }

    boolean postponesKeyChecks() {
        return postponesKeyChecks;
    }

    ActionRunner actionRunner() {
        return actionRunner;
    }

    @Override
    public DeferredTriggers deferredTriggers() {
        return new DeferredTriggers(transaction);
    }

    boolean firesTriggers() {
        return firesTriggers;
    }

    @Override
    public void setConstraints(@Nullable Collection<Long> constraints, boolean deferred) {
        DeferredChecks before = transaction.deferred();
        transaction.setDeferred(
                constraints == null
                        ? before.withAll(deferred)
                        : before.with(constraints, deferred));
        if (!deferred && !before.isEmpty()) {
            new ConstraintTriggers(this, transaction).fireDue();
        }
    }

    @Override
    public void relocateRows() {
        nesting.lock();
        try {
            for (long oid : new Settler(this, transaction).relocate(admission.unsettled())) {
                WriteAction arrival =
                        new WriteAction.Insert(catalog().table(oid).ref(), null, List.of());
                admission.add(new PendingWrite(arrival, null));
            }
            transaction.nextStatement(); // The rows have left their old places under this number.
        } finally {
            nesting.unlock();
        }
    }

    /// Completes what the step has begun: see [Settler].
    void settle() {
        sendDefinitions();
        List<PendingWrite> writes = admission.takeUnsettled();
        if (!writes.isEmpty()) {
            new Settler(this, transaction).settle(writes);
        }
    }

    /// Completes the statement.
    void finish() {
        snapshot.confirm();
        settle();
        if (!redefined.isEmpty()) {
            new KeyTableUpkeep(this, redefined).run();
            sendDefinitions();
        }
    }

    void edit(long oid, @Nullable Entry after) {
        Optional<Table> before =
                catalog().find(oid).filter(Table.class::isInstance).map(Table.class::cast);
        if (before.isPresent() || after instanceof Table) {
            redefined.putIfAbsent(oid, before);
        }
        if ((after != null ? after : committed().find(oid).orElse(null)) instanceof Table table) {
            admission.requireUnusedByOuter(table);
            locks.lockPlacement(table, false);
        }
        wrote = true;
        transaction.edits().record(committed(), oid, after);
    }

    private void sendDefinitions() {
        List<ShardMessages.Redefinition> tables =
                wrote ? transaction.edits().takeUnsent(committed()) : List.of();
        if (!tables.isEmpty()) {
            callJoined(
                    catalog().servingGroups(),
                    (group, handle) -> new ShardMessages.Define(group, handle, tables));
        }
    }

    /// Joins groups and sends each a request, all at once.
    void callJoined(
            Collection<Integer> groups,
            BiFunction<Integer, TransactionHandle, Request<Done>> requests) {
        sendDefinitions();
        routes.callJoined(groups, requests);
    }

    /// Joins a group and sends it a request.
    <R> R callJoined(int group, Function<TransactionHandle, Request<R>> request) {
        return routes.callJoined(group, request);
    }

    /// Joins every group of a table.
    void reach(Table table) {
        table.distribution().groups().forEach(group -> leaderOf(group, true));
    }

    /// Sends a request to each joined group, one after the other, since they may call on each other.
    <R> List<R> callInTurn(BiFunction<Integer, TransactionHandle, Request<R>> requests) {
        return routes.callInTurn(requests);
    }

    /// The same for requests that change no row, and so can run at once.
    <R> List<R> callEach(BiFunction<Integer, TransactionHandle, Request<R>> requests) {
        return routes.callEach(requests);
    }

    @Override
    public void atCommit(ChannelAction action) {
        wrote = true;
        transaction.actions().add(action);
    }

    @Override
    public long[] nextValues(Sequence sequence, int count) {
        lockForWriting(sequence, "nextval()");
        return session.sequences().next(sequence, count);
    }

    @Override
    public void setValue(Sequence sequence, long value, boolean called) {
        lockForWriting(sequence, "setval()");
        session.sequences().set(sequence, value, called);
    }

    private void lockForWriting(Sequence sequence, String function) {
        if (transaction.isReadOnly() && !catalog().schemaOf(sequence).isTemporary()) {
            throw PlanAdmission.readOnly(function);
        }
        locks.lock(LockGrant.Key.of(sequence.oid()), TableLock.ROW_EXCLUSIVE, false);
    }

    @Override
    public void close() {
        snapshot.close();
    }
}
