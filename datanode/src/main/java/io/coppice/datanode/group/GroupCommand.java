package io.coppice.datanode.group;

import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.datanode.shard.Changes;
import java.util.List;

/// An entry of a replica group's log. The names here are a stored format.
sealed interface GroupCommand {
    /// An entry that is refused in any term but the one in which its transaction took its locks.
    sealed interface Fenced extends GroupCommand {
        long term();
    }

    record Committed(long term, TransactionId transaction, long timestamp, Changes changes)
            implements Fenced {}

    record Prepared(long term, CommitParticipants ballot, Changes changes) implements Fenced {}

    /// Part of a file that a later entry of the same term names.
    record Piece(long term, long file, long offset, byte[] bytes) implements Fenced {}

    /// Stands for the command in a file, which was too large for one entry.
    record Oversized(long term, long file) implements Fenced {}

    /// Lets go of files that no entry will name.
    record Discarded(long term, List<Long> files) implements Fenced {}

    record Decided(Decision proposal) implements GroupCommand {}

    record Finished(List<Decision> decisions) implements GroupCommand {}

    record Forgotten(List<TransactionId> transactions) implements GroupCommand {}
}
