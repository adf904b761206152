package io.coppice.cluster.shard;

import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Requests to the leader of a replica group.
public final class ShardMessages {
    private ShardMessages() {}

    /// Opens a transaction. From then on, a leader that does not know it has lost its writes.
    public record Join(int group, TransactionId transaction) implements Request<Done> {}

    /// Fails unless the leader still has the transaction.
    public record ConfirmOpen(int group, TransactionId transaction) implements Request<Done> {}

    /// Asks which of the rows that it has locked in a shard the transaction has updated or deleted after statement `since`.
    public record FindChanged(
            int group, TransactionId transaction, long shard, long[] ids, int since)
            implements Request<Found> {}

    /// @param places among the ids that were asked for
    public record Found(List<Integer> places) {}

    /// Takes back what the statements numbered above `after` and up to `through` did.
    public record Undo(
            int group, TransactionId transaction, int after, int through, boolean keepLocks)
            implements Request<Done> {}

    /// Ends the lock waits of a statement's requests that are not part of a plan.
    public record Interrupt(int group, TransactionId transaction, int statement)
            implements Request<Done> {}

    /// Changes tables within a transaction. Shards appear and vanish with the ids that tables name.
    public record Define(int group, TransactionHandle transaction, List<Redefinition> tables)
            implements Request<Done> {}

    /// @param table null if it is dropped
    @Stored(fields = "oid table")
    public record Redefinition(long oid, @Nullable Table table) {}

    /// Builds btree indexes, and fails if a key cannot be computed or breaks their uniqueness.
    public record BuildIndexes(
            int group, TransactionHandle transaction, long table, List<Long> indexes)
            implements Request<Done> {}

    /// What follows a statement's writes. Each phase ends in all groups before the next begins.
    public enum Phase {
        /// Moves updated rows that now belong to another shard or partition.
        RELOCATE,
        /// Sends the changes of reference tables from the designated copy to the others.
        COPY,

        /// Applies the NOT NULL and CHECK rules that a partition has beyond those of the table written to.
        CHECK_RULES
    }

    /// Runs a phase for the rows that the handle's statement changed in some tables.
    public record Settle(int group, TransactionHandle transaction, Phase phase, List<Long> tables)
            implements Request<Changed> {}

    /// The tables in which a phase changed rows.
    public record Changed(List<Long> tables) {}

    public enum Timing {
        IMMEDIATE,
        /// Does only what cannot wait, and tells whether anything is left.
        DEFER,
        /// Does what was left.
        RESUME
    }

    /// Who carries out a foreign key's action. One that may set off triggers is a statement of the coordinator's, which
    /// comes after [#LOCK] or [#COLLECT] and before [#VERIFY].
    public enum Handling {
        /// The datanodes do.
        ACT,
        /// They only lock the rows that it will change.
        LOCK,
        /// The same, and they return the keys that have been lost.
        COLLECT,
        /// They check that no row is left with a lost key.
        VERIFY
    }

    /// @param statements those whose changes it is about
    public record Firing(
            ConstraintTrigger trigger,
            Timing timing,
            Handling handling,
            List<Integer> statements) {}

    public record FireTriggers(int group, TransactionHandle transaction, List<Firing> firings)
            implements Request<Fired> {}

    /// @param changed the tables in which referential actions changed rows
    /// @param deferred the triggers that have work left
    public record Fired(
            List<Long> changed, List<ConstraintTrigger> deferred, List<LostKeys> lostKeys) {}

    /// @param keys those of deleted rows; or else of updated rows, old beside new
    public record LostKeys(boolean deleted, Batch keys) {}

    /// Sends another group what has changed in a shard between `since` and the handle's snapshot.
    ///
    /// @param since zero for all its rows
    public record ShipRows(
            int group,
            TransactionHandle transaction,
            long table,
            long shard,
            long since,
            int target)
            implements Request<Done> {}

    /// Answered with the number of rows that [ShipRows] has added or removed in its target so far.
    public record CountArrivals(int group, TransactionId transaction) implements Request<Long> {}

    /// Replicates a transaction's segments now, so that its commit need not.
    public record Stage(int group, TransactionId transaction) implements Request<Done> {}

    /// Flushes, merges, sorts and indexes a table's shards now.
    public record Vacuum(int group, long table, long horizon) implements Request<Done> {}

    /// @param tables none for all
    public record ListShards(int group, List<Long> tables) implements Request<ShardList> {}

    public record ShardList(List<ShardReport> shards) {}

    /// The committed state of a shard, or of one copy of a reference table.
    ///
    /// @param deadRows those deleted or replaced that segments still hold
    /// @param sortedRows those in segments that are in the order of `sort_by`
    /// @param indexBytes by the oid of an index or a projection
    public record ShardReport(
            long table,
            long shard,
            int group,
            long rows,
            long deadRows,
            long bufferedRows,
            long sortedRows,
            int segments,
            long bytes,
            Map<Long, Long> indexBytes) {}

    public record Measure(int group, List<Long> tables, List<String> columnNames)
            implements Request<Measures> {}

    /// @param columns in the order asked for; none if the group has no rows of the tables
    public record Measures(long rows, List<ColumnMeasure> columns) {}

    /// @param stored the number of values measured, those of dead rows included
    /// @param distinctSketch a HyperLogLog sketch
    public record ColumnMeasure(
            long stored,
            long nulls,
            Expr.Constant min,
            Expr.Constant max,
            long bytes,
            byte[] distinctSketch) {}
}
