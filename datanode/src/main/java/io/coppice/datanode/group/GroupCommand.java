package io.coppice.datanode.group;

import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.datanode.shard.GroupChanges;
import io.coppice.engine.stored.Stored;
import java.util.List;

/// An entry of a replica group's log.
sealed interface GroupCommand {
    /// An entry that is refused in any term but the one in which its transaction took its locks.
    sealed interface Fenced extends GroupCommand {
        long term();
    }

    @Stored(tag = "Committed", fields = "term transaction timestamp changes")
    record Committed(long term, TransactionId transaction, long timestamp, GroupChanges changes)
            implements Fenced {}

    @Stored(tag = "Prepared", fields = "term ballot changes")
    record Prepared(long term, CommitParticipants participants, GroupChanges changes)
            implements Fenced {}

    /// Part of a file that a later entry of the same term names.
    @Stored(tag = "Piece", fields = "term file offset bytes")
    record Piece(long term, long file, long offset, byte[] bytes) implements Fenced {}

    /// Stands for the command in a file, which was too large for one entry.
    @Stored(tag = "Oversized", fields = "term file")
    record Oversized(long term, long file) implements Fenced {}

    /// Lets go of files that no entry will name.
    @Stored(tag = "Discarded", fields = "term files")
    record Discarded(long term, List<Long> files) implements Fenced {}

    @Stored(tag = "Decided", fields = "proposal")
    record Decided(Decision proposal) implements GroupCommand {}

    @Stored(tag = "Finished", fields = "decisions")
    record Finished(List<Decision> decisions) implements GroupCommand {}

    @Stored(tag = "Forgotten", fields = "transactions")
    record Forgotten(List<TransactionId> transactions) implements GroupCommand {}
}
