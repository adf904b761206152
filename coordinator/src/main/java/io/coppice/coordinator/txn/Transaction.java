package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.exec.Cancellation;
import java.util.List;
import java.util.function.Function;

/// One transaction, implicit or explicit. Its session calls it; a statement that is suspended, as a
/// cursor's is, may stay inside [#execute] on another thread meanwhile.
public interface Transaction {
    /// Runs one statement, from planning to its last row, with a snapshot and a catalog of its own.
    ///
    /// `body` is run again, its writes undone and its locks kept, when a table changed under it, a
    /// leader moved, or READ COMMITTED met a newer version of a row. So hold back the rows of a
    /// statement that writes or locks until this returns. If `body` fails, its writes are undone.
    <T> T execute(
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            Function<StatementScope, T> body);

    /// [#execute] for a body that only plans a statement and runs that plan at once. Its first attempt
    /// saves what messages it can: see [SoleTask].
    <T> T executePlan(
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            Function<StatementScope, T> body);

    /// The error to report for a statement that has failed. If the transaction has lost its locks unnoticed, others
    /// may have caused the failure by what those should have kept them from, so it is 40001.
    SqlError blame(SqlError error);

    /// The number of the last statement or step that has begun.
    int lastStatement();

    /// The places among `ids` of the rows that it has updated or deleted after statement `since`. It must have locked them all.
    List<Integer> findChanged(Table table, int shardIndex, long[] ids, int since);

    /// The newest catalog with this transaction's changes, for describing a statement outside [#execute].
    Catalog catalog();

    Isolation isolation();

    /// @throws SqlError 25001 after the first statement
    void setIsolation(Isolation isolation);

    boolean isReadOnly();

    void setReadOnly(boolean readOnly);

    void savepoint(String name);

    /// Undoes writes, DDL and locks since the savepoint, which stays. Close later cursors first.
    void rollbackTo(String name);

    void release(String name);

    /// Whether `StatementScope.setConstraints` must make all constraints immediate before the commit.
    boolean hasDeferredChecks();

    /// Returns once the commit is durable. On an error the transaction has been rolled back, unless
    /// the error is 08007. Close cursors first.
    void commit();

    /// Never fails, and does nothing once the transaction has ended.
    void rollback();
}
