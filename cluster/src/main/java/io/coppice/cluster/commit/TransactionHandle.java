package io.coppice.cluster.commit;

import io.coppice.transport.Address;
import java.util.Map;

/// All that a datanode needs to know of the statement that a request belongs to.
///
/// @param snapshot it sees the commits with timestamps up to this one
/// @param statement it sees its transaction's writes with lower numbers, and writes under this one
/// @param followUp the number for the writes that foreign keys add; inner statements lie between
/// @param repeatable whether a newer version of a row is an error, not a reason to start again
/// @param overlaps whether an upsert may meet rows of another write under way, which have no entries for
///     their global keys yet
/// @param lockTimeoutMillis zero to wait for ever
/// @param deadlockTimeoutMillis after how long a wait may be the victim of a deadlock
/// @param joined the leaders that hold the transaction's locks and writes, by group
public record TransactionHandle(
        TransactionId id,
        long snapshot,
        int statement,
        int followUp,
        boolean repeatable,
        boolean overlaps,
        long lockTimeoutMillis,
        long deadlockTimeoutMillis,
        Map<Integer, Address> joined) {}
