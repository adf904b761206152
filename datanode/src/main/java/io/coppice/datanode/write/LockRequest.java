package io.coppice.datanode.write;

import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.plan.WriteAction.Waiting;
import java.util.List;

/// How to lock a row.
///
/// @param asOf a row whose live version is newer than this timestamp is outdated
/// @param overlapping for SKIP LOCKED, the transactions that were under way when the rows' scan began
public record LockRequest(
        RowLock strength,
        Waiting waiting,
        boolean remove,
        long asOf,
        List<OpenTransaction> overlapping) {
    static final long NOW = Long.MAX_VALUE;

    LockRequest(RowLock strength, Waiting waiting, boolean remove, long asOf) {
        this(strength, waiting, remove, asOf, List.of());
    }

    /// For a caller that has found the rows' live versions itself.
    public static LockRequest latest(RowLock strength, boolean remove) {
        return new LockRequest(strength, Waiting.WAIT, remove, NOW);
    }

    LockRequest as(RowLock other) {
        return new LockRequest(other, waiting, remove, asOf, overlapping);
    }
}
