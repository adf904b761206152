package io.coppice.datanode.shard;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.TableRef;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One statement's access to a group that this node leads.
public final class GroupAccess {
    /// What a statement needs of the group's leader.
    public interface Host {
        GroupState state();

        /// The term in which this node leads, as `Replica.serve` confirms it.
        long serve();

        /// A timestamp that the catalog has given, and that no commit applied here lies after.
        long latestCommit();

        /// Where uncommitted segments are written.
        SegmentFolder scratch();

        LockWaits waits();

        /// @throws SqlError if a prepared transaction cannot end, as its decider has no leader
        void requireDecider(TransactionId transaction);
    }

    private final Host host;
    private final GroupState state;
    private final long term;
    private final @Nullable OpenTransaction transaction;
    private final Cancellation cancellation;
    private TransactionHandle handle;

    /// @param cancellation null for a request that is stopped by `ShardMessages.Interrupt`
    public GroupAccess(Host host, TransactionHandle handle, @Nullable Cancellation cancellation) {
        this.host = host;
        this.handle = handle;
        state = host.state();
        term = host.serve();
        transaction =
                handle.joined().containsKey(state.group())
                        ? state.require(handle.id(), term)
                        : null;
        this.cancellation =
                cancellation != null
                        ? cancellation
                        : requireNonNull(transaction).interruption(handle.statement());
    }

    /// The same, for writing under the follow-up number.
    public GroupAccess nextStep() {
        return new GroupAccess(host, handle.nextStep(), cancellation);
    }

    public int group() {
        return state.group();
    }

    public TransactionHandle handle() {
        return handle;
    }

    public int statement() {
        return handle.statement();
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public SegmentFolder scratch() {
        return host.scratch();
    }

    public OpenTransaction transaction() {
        return requireNonNull(transaction, "the transaction has not joined this group");
    }

    public @Nullable ShardWrites findWrites(Shard shard) {
        return transaction == null ? null : transaction.findWrites(shard);
    }

    public boolean recordsReads() {
        return handle.serializable();
    }

    /// Call it, if [#recordsReads], before anything that was read is shown.
    public void noteRead(Shard shard, ShardRead read) {
        note(shard, read, false);
    }

    /// [#noteRead] for what the statement's own rows or locks will keep as it is.
    public void noteGuardedRead(Shard shard, ShardRead read) {
        note(shard, read, true);
    }

    private void note(Shard shard, ShardRead read, boolean guarded) {
        OpenTransaction reader =
                transaction != null ? transaction : state.require(handle.id(), term);
        // Nobody else can write to a shard that the transaction has made.
        if (!reader.redefines(shard.layout().table().oid())
                || shard.equals(state.tables().findShard(shard.id()))) {
            reader.reads().add(shard, read, guarded);
        }
    }

    /// The definition that a plan was made for.
    ///
    /// @param writing whether it must still be the newest
    /// @throws SqlError to start the statement again, if the table has changed
    public TableVersion definition(TableRef table, boolean writing) {
        TableVersion newest = find(table.id());
        if (newest == null || newest.table().version() != table.version()) {
            awaitRedefinitions(table.id());
            newest = find(table.id());
        }
        TableVersion found =
                newest != null && newest.table().version() == table.version()
                        ? newest
                        : writing ? null : state.tables().findRetired(table);
        if (found == null) {
            throw changed(table.name());
        }
        return found;
    }

    /// The newest definition of a table that the transaction has locked.
    public TableVersion definition(long table) {
        awaitRedefinitions(table);
        TableVersion found = find(table);
        if (found == null) {
            throw changed(Long.toString(table));
        }
        return found;
    }

    private @Nullable TableVersion find(long table) {
        Redefinitions.Change own =
                transaction == null ? null : transaction.redefinitions().lastOf(table);
        return own != null ? own.definition() : state.tables().find(table);
    }

    private void awaitRedefinitions(long table) {
        state.redefiners(table).stream()
                .filter(OpenTransaction::isCommitting)
                .forEach(this::awaitEnd);
    }

    private static SqlError changed(String table) {
        return SqlError.of(
                SqlState.RESTART_STATEMENT,
                "could not serialize access because table \"%s\" has changed",
                table);
    }

    /// Changes a table within the transaction, once the commits that wrote to it are applied.
    public void redefine(ShardMessages.Redefinition change) {
        transaction().requireOpen(statement());
        awaitRedefinitions(change.oid());
        state.redefine(transaction(), statement(), change);
        TableVersion committed = state.tables().find(change.oid());
        if (committed != null) {
            committed.shards().values().forEach(shard -> awaitCommits(shard, _ -> true));
        }
    }

    /// Waits for the commits under way on a shard that `matters` chooses. All other commits there are
    /// applied already, or will have timestamps above every one given so far.
    public void awaitCommits(Shard shard, Predicate<ShardWrites> matters) {
        for (ShardWrites other : shard.writers()) {
            if (other.transaction().isCommitting() && other.hasChanges() && matters.test(other)) {
                awaitEnd(other.transaction());
            }
        }
        requireSameTerm();
    }

    /// [#awaitCommits] for a reader of the statement's snapshot.
    ///
    /// One that has to choose it waits twice. After the first wait, each commit that matters and had its
    /// timestamp when the statement began is applied. The second is for those that have got one since.
    public void awaitCommitsInSnapshot(Shard shard, Predicate<ShardWrites> matters) {
        if (handle.catchesUp()) {
            awaitCommits(shard, matters);
            handle = handle.at(Math.max(handle.snapshot(), host.latestCommit()));
        }
        awaitCommits(
                shard,
                commit ->
                        !commit.transaction().commitsAfter(handle.snapshot())
                                && matters.test(commit));
    }

    private void awaitEnd(OpenTransaction other) {
        while (!cancellation.await(other.ended(), Duration.ofSeconds(1))) {
            requireDeciderReachable(other);
        }
    }

    /// A deposed leader might never hear of a transaction's end.
    private void requireDeciderReachable(OpenTransaction other) {
        requireSameTerm();
        host.requireDecider(other.id());
    }

    private void requireSameTerm() {
        if (host.serve() != term) {
            throw LeadershipErrors.notLeading(group()); // Marks were lost with the leadership.
        }
    }

    /// The transactions that have joined the group and are not prepared.
    public List<OpenTransaction> openTransactions() {
        return List.copyOf(state.open());
    }

    /// A shard as it is committed, whatever this transaction has done to its table.
    public Shard committedShard(long id) {
        Shard shard = state.tables().findShard(id);
        if (shard == null) {
            throw OpenTransaction.lost();
        }
        return shard;
    }

    /// Refuses a snapshot that a shard can no longer serve.
    public void requireSnapshot(Shard shard) {
        if (handle.snapshot() < shard.oldestSnapshot()) {
            throw SqlError.of(
                    handle.repeatable()
                            ? SqlState.SERIALIZATION_FAILURE
                            : SqlState.RESTART_STATEMENT,
                    "could not serialize access because table \"%s\" was rewritten or moved",
                    shard.layout().table().name());
        }
        requireVersionsSince(handle.snapshot());
    }

    public void requireVersionsSince(long timestamp) {
        if (timestamp < state.horizon()) {
            throw SqlError.of(SqlState.SNAPSHOT_TOO_OLD, "snapshot too old");
        }
    }

    /// Something that another transaction holds.
    public record LockConflict(OpenTransaction holder, CompletableFuture<Boolean> released) {
        /// Call while the shard is held exclusively.
        public LockConflict(OpenTransaction holder) {
            this(holder, holder.nextRelease());
        }
    }

    /// Waits until a conflict may be gone.
    public void await(LockConflict conflict) {
        CompletableFuture<Boolean> undone = transaction().nextRelease();
        transaction().requireOpen(statement());
        LockWaits.Timeouts timeouts =
                new LockWaits.Timeouts(handle.lockTimeoutMillis(), handle.deadlockTimeoutMillis());
        host.waits()
                .await(
                        new LockWaits.Waiter(handle.id().session(), timeouts, cancellation),
                        () -> List.of(conflict.holder().id().session()),
                        CompletableFuture.anyOf(conflict.released(), undone),
                        () -> requireDeciderReachable(conflict.holder()));
    }
}
