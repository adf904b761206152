package io.coppice.datanode.settle;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.List;

/// What one group's leader asks of another's, or of itself, on behalf of a transaction.
public final class PeerMessages {
    private PeerMessages() {}

    /// A shard, and the statement that works on it.
    public record Target(int group, TransactionHandle transaction, long table, int shardIndex) {}

    /// @param rows with the table's columns
    /// @param keptKeys the foreign keys for which they have the values that they had where they come from
    public record InsertRows(Target target, Batch rows, List<Long> keptKeys)
            implements Request<Done> {}

    /// Removes rows from a copy of a reference table.
    public record RemoveCopies(Target target, long[] ids, RowLock strength)
            implements Request<Done> {}

    /// @param rows with the table's columns, then their ids
    public record AddCopies(Target target, Batch rows) implements Request<Done> {}

    /// Locks the rows that have these keys in a unique index. Answered with the number of the first
    /// key that no row has, or -1.
    public record LockParents(Target target, long index, Batch keys) implements Request<Integer> {}

    /// Carries out a foreign key's action. Answered with whether it changed any row.
    ///
    /// @param keys the parents' old keys, followed by their new ones if they were updated
    public record FollowParents(Target target, long foreignKey, Batch keys)
            implements Request<Boolean> {}
}
