package io.coppice.cluster.commit;

import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.List;
import java.util.Map;

/// The messages that end a transaction. One that wrote in a single group sends [CommitAlone]; others:
///
///     coordinator            deciding group           other groups
///         |---- Prepare ---------->|----------------------->|   mark, then log writes and locks
///         |  takes the timestamp   |                        |
///         |---- Decide ----------->|                        |   the commit point
///         |  answers the client    |                        |
///         |---- Finish ------------------------------------>|   apply, and lift the mark
///
/// If the coordinator stops anywhere, `CommitRecovery` sends the same Decide, to abort, and the same Finish.
/// The catalog is group 0, and decides whenever it takes part.
public final class CommitMessages {
    private CommitMessages() {}

    /// Marks the transaction, takes a timestamp and logs one entry.
    ///
    /// @param lease under which its coordinator granted its locks, or zero if it has none
    public record CommitAlone(int group, TransactionId transaction, long lease)
            implements Request<Done> {}

    /// [CommitAlone] for a serializable transaction. Before the entry is logged, this group validates its reads and
    /// sends [Validate] to the others.
    ///
    /// @param readers the leaders of the groups in which it has only read
    public record CommitValidated(
            int group, ReadCheck check, long lease, Map<Integer, Address> readers)
            implements Request<Done> {}

    /// Fails with 40001 unless what a transaction has read in a group is the same at its commit timestamp. Across
    /// groups, it comes between the timestamp and [Decide].
    public record Validate(int group, ReadCheck check, long timestamp) implements Request<Done> {}

    public record Prepare(int group, CommitParticipants participants) implements Request<Done> {}

    /// Proposes an outcome to the deciding group, which answers with the first that it logged.
    public record Decide(Decision proposal) implements Request<Outcome> {}

    /// Applies decisions. It does nothing about a transaction that the group no longer has.
    ///
    /// @param durable whether they must survive a power cut, as they must before the deciding group forgets them
    public record Finish(int group, List<Decision> decisions, boolean durable)
            implements Request<Done> {}

    /// Drops a transaction that has not begun to commit.
    public record Abandon(int group, TransactionId transaction) implements Request<Done> {}

    /// Follows a [CommitAlone] whose answer was lost. Once the leader has answered, the transaction has been
    /// applied or never will be.
    public record Fence(int group, TransactionId transaction) implements Request<Done> {}

    /// Asks a coordinator which of its transactions it is still working on.
    public record StillRunning(List<TransactionId> transactions) implements Request<Running> {}

    public record Running(List<TransactionId> transactions) {}
}
