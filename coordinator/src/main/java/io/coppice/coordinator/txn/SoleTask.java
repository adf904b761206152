package io.coppice.coordinator.txn;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.transport.Address;
import org.jspecify.annotations.Nullable;

/// The way to a statement's only task on a shard, which can be the statement's only request.
///
/// A read by index lets the shard's leader choose the snapshot, a plain insert needs none, and a write
/// joins its group with the request that carries it.
///
/// @param join null unless the request is to join the group
public record SoleTask(Address leader, TransactionHandle handle, @Nullable Join join) {
    /// Keeps the transaction's list of groups true.
    public interface Join {
        /// From here on the group may hold writes of the transaction.
        void beforeSending();

        /// The node did not lead, and has done nothing.
        void refused();
    }
}
