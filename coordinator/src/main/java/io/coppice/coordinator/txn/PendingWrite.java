package io.coppice.coordinator.txn;

import io.coppice.engine.plan.WriteAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A write that is yet to be settled.
///
/// @param partitions those of its table that it can have reached, at every depth; null for all
record PendingWrite(WriteAction action, @Nullable List<Long> partitions) {
    long table() {
        return action.table().id();
    }
}
