package io.coppice.cluster.commit;

import io.coppice.transport.Address;
import java.util.Map;

/// All that a datanode needs to know of the statement that a request belongs to.
///
/// @param snapshot it sees the commits with timestamps up to this one
/// @param catchesUp whether `snapshot` is only the earliest that will do, and its one read is to choose a current one
/// @param statement it sees its transaction's writes with lower numbers, and writes under this one
/// @param followUp the number for the writes that foreign keys add; inner statements lie between
/// @param repeatable whether a newer version of a row is an error, not a reason to start again
/// @param serializable whether its reads are recorded, for which it has joined each group that it reads
/// @param overlaps whether an upsert may meet rows of another write under way, which have no entries for
///     their global keys yet
/// @param lockTimeoutMillis zero to wait for ever
/// @param deadlockTimeoutMillis after how long a wait may be the victim of a deadlock
/// @param joined the leaders that hold the transaction's locks and writes, by group
public record TransactionHandle(
        TransactionId id,
        long snapshot,
        boolean catchesUp,
        int statement,
        int followUp,
        boolean repeatable,
        boolean serializable,
        boolean overlaps,
        long lockTimeoutMillis,
        long deadlockTimeoutMillis,
        Map<Integer, Address> joined) {

    /// The same statement, with the snapshot that it has chosen.
    public TransactionHandle at(long timestamp) {
        return with(timestamp, statement, followUp);
    }

    /// The same, for writing under the follow-up number.
    public TransactionHandle nextStep() {
        return with(snapshot, followUp, followUp + 1);
    }

    private TransactionHandle with(long timestamp, int number, int next) {
        return new TransactionHandle(
                id,
                timestamp,
                false,
                number,
                next,
                repeatable,
                serializable,
                overlaps,
                lockTimeoutMillis,
                deadlockTimeoutMillis,
                joined);
    }
}
