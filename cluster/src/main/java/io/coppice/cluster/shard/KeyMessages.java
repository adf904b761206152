package io.coppice.cluster.shard;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.List;
import java.util.Set;

/// Requests about global keys, to the leader of a replica group. See `KeyTable`.
public final class KeyMessages {
    private KeyMessages() {}

    /// A global key of a table without partitions.
    public record LeafKey(long table, long index) {}

    public enum Edit {
        /// An entry that is not there is passed over: an outer statement has yet to add it.
        REMOVE,
        ADD,

        /// For a deferrable key.
        ADD_UNCHECKED,

        /// For the rows that were there before the key.
        FILL,

        /// For ON CONFLICT, which has found the key free. If it is so no longer, the statement starts again.
        RESERVE
    }

    /// Some entries for one shard of a key table.
    public record Entries(Edit edit, long keyTable, int shardIndex, Batch rows) {}

    /// All but RESERVE write under the follow-up number.
    public record EditEntries(int group, TransactionHandle transaction, Entries entries)
            implements Request<Done> {}

    /// Has key tables follow the rows that the handle's statement has changed in this group.
    ///
    /// @param removing whether to remove the old entries, or to add the new
    public record FollowRows(
            int group, TransactionHandle transaction, boolean removing, List<LeafKey> keys)
            implements Request<Unsent> {}

    /// What could not be sent, since the transaction has not joined the groups.
    ///
    /// @param tooMany whether nothing has been done, as the rows are enough to need every group
    public record Unsent(List<Entries> entries, boolean tooMany) {}

    /// Adds an entry for each row that the tables have in this group.
    public record FillEntries(int group, TransactionHandle transaction, List<LeafKey> keys)
            implements Request<Done> {}

    /// Removes this group's entries for the rows of some partitions.
    public record PurgeEntries(
            int group, TransactionHandle transaction, long keyTable, Set<Long> partitions)
            implements Request<Done> {}

    /// Asks where the rows with a key lie, as the statement sees them.
    public record LocateRows(
            int group,
            TransactionHandle transaction,
            TableRef keyTable,
            int shardIndex,
            List<Expr.Constant> key)
            implements Request<ShardIndexes> {}

    public record ShardIndexes(List<Integer> indexes) {}

    /// Sums up this group's entries, and those that its rows should have, as the statement sees them.
    public record DigestEntries(
            int group, TransactionHandle transaction, long keyTable, List<LeafKey> keys)
            implements Request<Digest> {}

    /// @param checksum the sum of the hashes of the entries that there should be, less that of those there are
    /// @param duplicates the entries that repeat a key
    public record Digest(long rows, long entries, long checksum, long duplicates) {
        public static final Digest EMPTY = new Digest(0, 0, 0, 0);

        public Digest plus(Digest other) {
            return new Digest(
                    rows + other.rows,
                    entries + other.entries,
                    checksum + other.checksum,
                    duplicates + other.duplicates);
        }
    }
}
