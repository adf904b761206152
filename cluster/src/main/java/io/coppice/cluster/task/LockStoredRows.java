package io.coppice.cluster.task;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Request;
import java.util.List;

/// Locks some rows of one shard, in their order. Answered with the places of those that were not skipped.
///
/// @param action reads `rows`, and has as its output the column after them, which is each row's place
public record LockStoredRows(
        int group,
        TransactionHandle transaction,
        int shardIndex,
        WriteAction.LockRows action,
        Batch rows)
        implements Request<LockStoredRows.Locked> {
    public record Locked(List<Integer> places) {}
}
