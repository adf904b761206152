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
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// One attempt at a statement.
final class StatementAttempt implements StatementScope, AutoCloseable {
    private final Transactions node;
    private final ClientSession session;
    private final ClientTransaction transaction;
    private final Cancellation cancellation;
    private final LockWaits.Timeouts timeouts;
    private final long lockClock;
    private final Catalog committed;
    private final List<PendingWrite> unsettled = new CopyOnWriteArrayList<>();
    private final Set<Long> scanned = ConcurrentHashMap.newKeySet();
    private final AdmittedPlans plans = new AdmittedPlans();

    /// The tables that it has changed, as it found them.
    private final Map<Long, Optional<Table>> redefined = new ConcurrentHashMap<>(0);

    private final AdvisoryHolds advisoryHolds;
    private final AttemptLocks locks;
    private final @Nullable StatementAttempt outer;

    /// An undo takes back a range of statements, so those inside this one take turns.
    private final ReentrantLock nesting = new ReentrantLock();

    private final StatementSnapshot snapshot;

    /// Whether it runs one plan, and may yet start again with more care.
    private final boolean optimistic;

    private volatile int statement;
    private volatile boolean readsLatest;
    private volatile boolean wrote;
    private volatile boolean hasNested;
    private volatile boolean overlaps;
    private volatile boolean restartForbidden;
    private volatile boolean firesTriggers = true;

    /// @param recheck null to take a new snapshot
    StatementAttempt(
            Transactions node,
            ClientSession session,
            ClientTransaction transaction,
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            AdvisoryHolds advisoryHolds,
            @Nullable Recheck recheck,
            boolean optimistic) {
        this.optimistic = optimistic;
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
        committed = transaction.catalogAt(snapshot.current());
        locks =
                new AttemptLocks(
                        this,
                        node,
                        session,
                        transaction,
                        timeouts,
                        advisoryHolds,
                        lockClock,
                        committed);
        statement = transaction.nextStatement();
        try {
            node.locks().requireLease(transaction.lease());
            if (committed.find(session.database()).isEmpty()) {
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
        locks =
                new AttemptLocks(
                        this,
                        node,
                        session,
                        transaction,
                        timeouts,
                        advisoryHolds,
                        lockClock,
                        committed);
        optimistic = false;
        snapshot = StatementSnapshot.of(node, outer.shareSnapshot());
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

    /// The rows that an outer statement is still reading or writing would miss the change.
    private void requireUnusedByOuter(Table table) {
        for (StatementAttempt frame = outer; frame != null; frame = frame.outer) {
            if (frame.scanned.contains(table.oid())
                    || Lists.any(frame.unsettled, write -> write.table() == table.oid())) {
                throw SqlError.of(
                        SqlState.OBJECT_IN_USE,
                        "cannot ALTER TABLE \"%s\" because it is being used by active queries in this session",
                        table.name());
            }
        }
    }

    @Override
    public Catalog catalog() {
        return transaction.edits().over(committed);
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
        plans.add(plan, catalog());
        plan.parents().forEach(this::lockParent);
        plan.allFragments().forEach(fragment -> admit(fragment.root(), plan));
        if (snapshot.isBorrowed() && plans.shape() != PlanShape.OTHER) {
            transaction.readAt(snapshot.current());
        } else {
            timestamp();
        }
    }

    /// A snapshot that lasts may yet read the other partitions, so none of them may be detached meanwhile.
    private void lockParent(long oid) {
        if (transaction.isolation() == Isolation.REPEATABLE_READ) {
            lock(oid, TableLock.ACCESS_SHARE, false);
        } else {
            lockOnly(oid, TableLock.ACCESS_SHARE, false);
        }
    }

    private void admit(PlanNode step, DistributedPlan plan) {
        if (step instanceof PlanNode.Write write) {
            admit(write.action(), plan);
        }
        if (step instanceof PlanNode.LockInTurn locks) {
            locks.targets().forEach(target -> admit(target.lock(), plan));
        }
        if (step instanceof PlanNode.Scan scan) {
            scanned.add(scan.table().id());
            locks.lock(LockGrant.Key.of(scan.table().id()), TableLock.ACCESS_SHARE, false);
        }
        step.inputs().forEach(input -> admit(input, plan));
    }

    private void admit(WriteAction action, DistributedPlan plan) {
        Table table = catalog().table(action.table().id());
        if (transaction.isReadOnly() && !catalog().schemaOf(table).isTemporary()) {
            throw readOnly(
                    switch (action) {
                        case WriteAction.Insert _ -> "INSERT";
                        case WriteAction.Update _ -> "UPDATE";
                        case WriteAction.Delete _ -> "DELETE";
                        case WriteAction.LockRows lock ->
                                "SELECT FOR " + lock.strength().name().replace('_', ' ');
                    });
        }
        TableLock mode =
                action instanceof WriteAction.LockRows
                        ? TableLock.ROW_SHARE
                        : TableLock.ROW_EXCLUSIVE;
        List<Long> partitions = plan.writtenPartitions().get(table.oid());
        if (partitions == null) {
            lock(table.oid(), mode, false);
        } else {
            lockOnly(table.oid(), mode, false);
            List<Long> closed = Lists.map(catalog().detachingBelow(table), Table::oid);
            Lists.except(partitions, closed).forEach(partition -> lockOnly(partition, mode, false));
        }
        if (spansShards(action)) {
            reach(table);
        }
        unsettled.add(new PendingWrite(action, partitions));
        overlaps =
                Lists.any(
                        unsettled,
                        write -> spansShards(write.action()) && writesUnderWay(write.table()) > 1);
        transaction.noteWritten(table.oid());
    }

    private static boolean spansShards(WriteAction action) {
        return action instanceof WriteAction.Insert insert && insert.spansShards();
    }

    private static SqlError readOnly(String command) {
        return SqlError.of(
                SqlState.READ_ONLY_SQL_TRANSACTION,
                "cannot execute %s in a read-only transaction",
                command);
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

    @Override
    public Address leaderOf(int group, boolean writes) {
        if (writes) {
            wrote = true;
            return transaction.join(group);
        }
        Address joined = transaction.participants().leaders().get(group);
        return joined != null ? joined : node.cluster().client().leaderOf(group);
    }

    @Override
    public SoleTask soleTask(int group, boolean writes) {
        Participants participants = transaction.participants();
        Address guess = node.cluster().client().lastKnownLeader(group).orElse(null);
        boolean couldJoin =
                optimistic
                        && writes
                        && guess != null
                        && !participants.leaders().containsKey(group)
                        && node.cluster().transport().isConnected(guess);
        PlanShape shape = couldJoin || snapshot.isBorrowed() ? plans.shape() : PlanShape.OTHER;
        if (couldJoin && shape != PlanShape.OTHER) {
            Address leader = requireNonNull(guess);
            wrote = true;
            return new SoleTask(
                    leader,
                    handle(shape, participants.leadersWith(group, leader)),
                    transaction.joinByRequest(group, leader));
        }
        Address leader = leaderOf(group, writes);
        return new SoleTask(leader, handle(shape, participants.leaders()), null);
    }

    @Override
    public TransactionHandle handle() {
        return handle(PlanShape.OTHER, transaction.participants().leaders());
    }

    private TransactionHandle handle(PlanShape shape, Map<Integer, Address> joined) {
        boolean delegates = snapshot.isBorrowed() && shape == PlanShape.INDEX_READ;
        boolean needsOwn =
                !snapshot.isBorrowed() || !(delegates || shape == PlanShape.PLAIN_INSERT);
        if (delegates) {
            snapshot.delegate();
        }
        return new TransactionHandle(
                transaction.id(),
                needsOwn ? timestamp() : snapshot.current().timestamp(),
                delegates,
                statement,
                transaction.upcomingStatement(),
                transaction.isolation() == Isolation.REPEATABLE_READ,
                overlaps,
                timeouts.lockMillis(),
                timeouts.deadlockMillis(),
                joined);
    }

    @Override
    public List<Integer> lockRows(
            int group, int shardIndex, WriteAction.LockRows action, Batch rows) {
        leaderOf(group, true);
        LockStoredRows request = new LockStoredRows(group, handle(), shardIndex, action, rows);
        List<Integer> places = new ArrayList<>();
        interruptibly(
                () -> places.addAll(transaction.participants().call(group, request).places()));
        return places;
    }

    /// Null if the next attempt needs a new snapshot. The statements of a function have their own.
    @Nullable Recheck recheck() {
        boolean possible =
                !hasNested
                        && !readsLatest
                        && !snapshot.isBorrowed()
                        && plans.suitRecheck(catalog());
        return possible ? new Recheck(snapshot.current().share(), lockClock) : null;
    }

    private long timestamp() {
        return readsLatest ? snapshot.own().timestamp() : transaction.readAt(snapshot.own());
    }

    void readLatest() {
        snapshot.renew();
        readsLatest = true;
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
                        && (outer == null || outer.writesUnderWay(table) == 0);
        return agrees ? Optional.of(catalog.keyTable(requireNonNull(key))) : Optional.empty();
    }

    /// The unsettled writes to a table or its relatives, of this statement and those around it.
    private int writesUnderWay(long table) {
        Catalog catalog = catalog();
        LongUnaryOperator rootOf = oid -> catalog.rootOf(catalog.table(oid)).oid();
        long root = rootOf.applyAsLong(table);
        int own =
                Lists.filter(unsettled, write -> rootOf.applyAsLong(write.table()) == root).size();
        return outer == null ? own : own + outer.writesUnderWay(table);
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
            for (long oid : new Settler(this, transaction).relocate(List.copyOf(unsettled))) {
                WriteAction arrival =
                        new WriteAction.Insert(catalog().table(oid).ref(), null, List.of());
                unsettled.add(new PendingWrite(arrival, null));
            }
            transaction.nextStatement(); // The rows have left their old places under this number.
        } finally {
            nesting.unlock();
        }
    }

    /// Completes what the step has begun: see [Settler].
    void settle() {
        sendDefinitions();
        if (!unsettled.isEmpty()) {
            List<PendingWrite> writes = List.copyOf(unsettled);
            unsettled.clear();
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
        if ((after != null ? after : committed.find(oid).orElse(null)) instanceof Table table) {
            requireUnusedByOuter(table);
            locks.lockPlacement(table, false);
        }
        wrote = true;
        transaction.edits().record(committed, oid, after);
    }

    private void sendDefinitions() {
        List<ShardMessages.Redefinition> tables =
                wrote ? transaction.edits().takeUnsent(committed) : List.of();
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
        groups.forEach(group -> leaderOf(group, true));
        TransactionHandle handle = handle();
        interruptibly(
                () ->
                        transaction
                                .participants()
                                .callAll(groups, group -> requests.apply(group, handle)));
    }

    /// Joins a group and sends it a request.
    <R> R callJoined(int group, Function<TransactionHandle, Request<R>> request) {
        leaderOf(group, true);
        List<R> answer = new ArrayList<>(1);
        interruptibly(
                () -> answer.add(transaction.participants().call(group, request.apply(handle()))));
        return answer.getFirst();
    }

    /// Joins every group of a table.
    void reach(Table table) {
        table.distribution().groups().forEach(group -> leaderOf(group, true));
    }

    /// Sends a request to each joined group, one after the other, since they may call on each other.
    <R> List<R> callInTurn(BiFunction<Integer, TransactionHandle, Request<R>> requests) {
        TransactionHandle handle = handle();
        List<R> answers = new ArrayList<>();
        interruptibly(
                () -> {
                    for (int group : handle.joined().keySet()) {
                        answers.add(
                                transaction
                                        .participants()
                                        .call(group, requests.apply(group, handle)));
                    }
                });
        return answers;
    }

    /// Runs requests that may wait on datanodes, and passes a cancellation on to those.
    void interruptibly(Runnable calls) {
        Runnable interrupt = () -> transaction.participants().interrupt(statement);
        try (var _ = cancellation.subscribe(_ -> Thread.startVirtualThread(interrupt))) {
            cancellation.check();
            calls.run();
        } catch (SqlError e) {
            cancellation.check();
            throw e;
        }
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
            throw readOnly(function);
        }
        locks.lock(LockGrant.Key.of(sequence.oid()), TableLock.ROW_EXCLUSIVE, false);
    }

    @Override
    public void close() {
        snapshot.close();
    }
}
