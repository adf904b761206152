package io.coppice.datanode.write;

import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.plan.WriteAction.Waiting;

/// How to lock a row.
///
/// @param asOf a row whose live version is newer than this timestamp is outdated
public record LockRequest(RowLock strength, Waiting waiting, boolean remove, long asOf) {
    static final long NOW = Long.MAX_VALUE;

    /// For a caller that has found the rows' live versions itself.
    public static LockRequest latest(RowLock strength, boolean remove) {
        return new LockRequest(strength, Waiting.WAIT, remove, NOW);
    }

    LockRequest as(RowLock other) {
        return new LockRequest(other, waiting, remove, asOf);
    }
}
