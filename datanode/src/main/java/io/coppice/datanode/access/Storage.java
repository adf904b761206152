package io.coppice.datanode.access;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.prune.ColumnFacts;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// The shards of one datanode. Any thread may call it.
public interface Storage {
    /// The shard that a task works on, and for whom.
    record Site(
            TransactionHandle transaction, int group, int shardIndex, Cancellation cancellation) {}

    /// Prepares expressions for one thread, with the statement's parameters and environment. Each
    /// batch that the result gives may overwrite the one before.
    interface Compiler {
        UnaryOperator<Batch> compile(List<Expr> expressions);
    }

    /// Has a transaction join a group. Returns false, and does nothing, unless this node leads it.
    boolean tryJoin(int group, TransactionId transaction);

    /// Waits for the commits under way on the shard, then pins its rows as the statement sees them.
    ///
    /// @param columns those that will be read
    /// @param condition which the caller applies. Under SERIALIZABLE, other rows do not count as read
    /// @param mayMatch false only if none of some rows is wanted, so that their commit does not matter
    ShardView pin(
            Site site,
            TableRef table,
            List<StoredColumn> columns,
            RowCondition condition,
            Predicate<ColumnFacts> mayMatch);

    /// Chooses the rows that no open transaction but the site's own holds against a lock.
    Selector unlocked(Site site, WriteAction.LockRows lock);

    /// Gives the rows that an index finds, waiting only for commits that touch them.
    ///
    /// @param columns may include `ROW_ID`
    /// @param condition see [#pin]
    /// @return false if the sink wanted no more
    boolean lookup(
            Site site,
            TableRef table,
            IndexRead read,
            List<StoredColumn> columns,
            RowCondition condition,
            BatchSink sink);

    /// Call after a scan or a write. Fails a serializable transaction that can no longer commit.
    void checkReads(Site site);

    /// Starts a write, which passes a row to `output` for each row affected.
    ShardWriter write(Site site, WriteAction action, Compiler compiler, BatchSink output);
}
