package io.coppice.cluster.catalog;

import io.coppice.catalog.model.SequencePosition;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.TransactionId;
import java.util.List;
import java.util.UUID;

/// An entry of the catalog's log. The names here are a stored format.
sealed interface CatalogCommand {
    /// @param newCluster becomes the cluster's identity if this is its first node
    record Reseated(TopologyChange change, UUID newCluster) implements CatalogCommand {}

    /// Answered with the first of the numbers.
    record Reserve(CatalogMessages.Counter counter, long count) implements CatalogCommand {}

    /// Records how far a sequence may have gone. It is refused in any other term.
    record MoveSequence(long term, long counter, SequencePosition position)
            implements CatalogCommand {}

    record Prepared(CommitParticipants ballot, List<CatalogMessages.Change> changes)
            implements CatalogCommand {}

    record Decided(Decision proposal) implements CatalogCommand {}

    record Forgotten(List<TransactionId> transactions) implements CatalogCommand {}
}
