package io.coppice.cluster.catalog;

import io.coppice.catalog.model.SequencePosition;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.UUID;

/// An entry of the catalog's log.
sealed interface CatalogCommand {
    /// @param newCluster becomes the cluster's identity if this is its first node
    @Stored(tag = "Reseated", fields = "change newCluster")
    record TopologyChanged(TopologyChange change, UUID newCluster) implements CatalogCommand {}

    /// Answered with the first of the numbers.
    @Stored(tag = "Reserve", fields = "counter count")
    record Reserve(CatalogMessages.Counter counter, long count) implements CatalogCommand {}

    /// Records how far a sequence may have gone. It is refused in any other term.
    @Stored(tag = "MoveSequence", fields = "term counter position")
    record MoveSequence(long term, long counter, SequencePosition position)
            implements CatalogCommand {}

    @Stored(tag = "Prepared", fields = "ballot changes")
    record Prepared(CommitParticipants participants, List<CatalogMessages.Change> changes)
            implements CatalogCommand {}

    @Stored(tag = "Decided", fields = "proposal")
    record Decided(Decision proposal) implements CatalogCommand {}

    @Stored(tag = "Forgotten", fields = "transactions")
    record Forgotten(List<TransactionId> transactions) implements CatalogCommand {}

    /// The next part of a command that is too large for one entry. It is dropped when its term ends.
    @Stored(tag = "Piece", fields = "term command bytes")
    record Piece(long term, UUID command, byte[] bytes) implements CatalogCommand {}

    /// Stands for the command in the pieces before it. In any other term it is answered with false.
    @Stored(tag = "Oversized", fields = "term command")
    record Oversized(long term, UUID command) implements CatalogCommand {}
}
