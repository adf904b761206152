package io.coppice.datanode.settle;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.write.RowLocation;
import io.coppice.datanode.write.UpsertStore;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /// Locks the rows that have these keys in a unique index.
    ///
    /// @param atSnapshot see [ParentLocks]
    public record LockParents(Target target, long index, Batch keys, boolean atSnapshot)
            implements Request<Found> {}

    /// @param bits a set of the keys' numbers
    public record Found(long[] bits) {}

    /// Carries out a foreign key's action. Answered with whether it changed any row.
    ///
    /// @param keys the parents' old keys, followed by their new ones if they were updated
    public record FollowParents(
            Target target, long foreignKey, Batch keys, ShardMessages.Handling handling)
            implements Request<Boolean> {}

    /// Asks a shard of a key table which rows have some keys.
    ///
    /// @param awaits whether to wait for those who are adding or removing the key, of which there is then one
    public record FindKeys(Target target, Batch keys, boolean awaits) implements Request<Holders> {}

    public record Holders(List<Holder> holders) {}

    /// @param key the number of the key that the row has
    public record Holder(int key, RowLocation row) {}

    /// Checks entries of a deferrable key. Answered with whether a check that is deferred has work left.
    public record CheckEntries(Target target, Batch entries, boolean defers)
            implements Request<Boolean> {}

    /// Fails if a shard has a row that an exclusion constraint does not allow beside one of these.
    ///
    /// @param keys the values of the index's keys, then the row's id
    /// @param ownShard whether the rows lie in the target
    /// @param building whether the constraint is being made
    public record CheckExclusion(
            Target target, long index, Batch keys, boolean ownShard, boolean building)
            implements Request<Done> {}

    /// Inserts a row for ON CONFLICT, or locks the one that is in its way in the same shard.
    ///
    /// @param reserved the indexes whose entries the caller then makes
    public record ProposeRow(
            Target target, UpsertStore.Clause clause, Batch row, List<Long> reserved)
            implements Request<Proposal> {}

    /// Locks the row that has the same global key as a proposed one, if the target has it. Of a partitioned
    /// table, it searches the partitions that the transaction has written to.
    public record LockHolder(Target target, UpsertStore.Clause clause, long keyTable, Batch row)
            implements Request<Proposal> {}

    /// @param outcome null if [LockHolder] has found no row
    public record Proposal(UpsertStore.@Nullable Outcome outcome) {}

    /// Gives a row that ON CONFLICT has locked new values.
    public record ReplaceRow(Target target, UpsertStore.Clause clause, long id, Batch row)
            implements Request<Done> {}
}
