package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Sequence;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Address;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One attempt at a statement: what it sees, and its way to the shards. Any thread may call it.
public interface StatementScope {
    /// The catalog to plan with, this transaction's own DDL included.
    Catalog catalog();

    Cancellation cancellation();

    /// For DDL.
    CatalogEditor editor();

    /// Call before running a plan. Refuses writes in a read-only transaction, and locks the tables.
    void admit(DistributedPlan plan);

    /// Locks a table and its partitions until the transaction ends. If that meant waiting, or the
    /// table has changed, the statement starts again.
    void lock(long table, TableLock mode, boolean nowait);

    /// The same without its partitions.
    void lockOnly(long table, TableLock mode, boolean nowait);

    /// The node to send a group's tasks to.
    ///
    /// @param writes whether one of them has a Write node; then the transaction joins the group
    Address leaderOf(int group, boolean writes);

    /// What tasks carry to the datanodes. Take it after the calls of [#leaderOf].
    TransactionHandle handle();

    /// In place of [#leaderOf] and [#handle], if the plan that was admitted has just one task on a shard.
    SoleTask soleTask(int group, boolean writes);

    /// Joins a group and locks rows there: see `LockStoredRows`.
    List<Integer> lockRows(int group, int shardIndex, WriteAction.LockRows action, Batch rows);

    /// The key table of a table's index, if it has one whose entries match the rows that this statement sees.
    Optional<KeyTable> keyTableFor(long table, long index);

    /// Whether it, or a statement inside it, has begun to write or to lock rows.
    boolean wrote();

    /// Whether the transaction has set the distribution or partition key of any row of a table or partition.
    boolean mayHaveMovedRowsOf(long table);

    /// Says that rows have gone to the client or COPY data has been read, so that from here on a
    /// reason to start again is an error.
    void forbidRestart();

    /// Brings the rows written so far to where they belong, and to all copies of a reference table. That otherwise
    /// waits for the end of the step.
    void relocateRows();

    /// Ends one step of a statement that has several, so that the next sees its writes.
    void advance();

    /// Runs a statement inside this one, which may be writing meanwhile. The inner one sees what has been
    /// written so far; this one sees its writes only from its next step. If `body` fails, its writes and
    /// DDL are undone and this statement may go on, unless the error is a reason to start again.
    <T> T nest(Function<StatementScope, T> body);

    /// Makes a nested statement under READ COMMITTED see every commit so far, with its definitions. The statements around
    /// it keep their snapshots and plans, and see those definitions too.
    ///
    /// @return whether any are new to it, so that it has to be planned again
    boolean catchUp();

    /// Whether its writes come from a replica, and so set off no foreign key and no deferrable key.
    void setReplica(boolean replica);

    /// SET CONSTRAINTS. Makes the checks that have been put off and now may not be.
    ///
    /// @param constraints their oids, or null for all
    void setConstraints(@Nullable Collection<Long> constraints, boolean deferred);

    /// Has it done when the transaction commits, unless this statement is undone.
    void atCommit(ChannelAction action);

    /// What so many calls of `nextval` give.
    long[] nextValues(Sequence sequence, int count);

    void setValue(Sequence sequence, long value, boolean called);

    /// @param forSession whether it is held until unlocked, not until the transaction ends
    /// @return false if it is taken and `wait` is false
    boolean advisoryLock(
            TransactionSession.AdvisoryKey key, boolean shared, boolean forSession, boolean wait);
}
