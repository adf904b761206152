package io.coppice.datanode.write;

/// What became of a row that was to be locked or removed.
public enum LockResult {
    TAKEN,
    /// Locked by another under SKIP LOCKED, or changed by this statement already.
    SKIPPED,
    /// Locked now, but changed by a commit that the statement does not see. Its next attempt will.
    RECHECKED,
    /// The same, where only a new snapshot can show what has become of the row.
    STALE;

    boolean isOutdated() {
        return this == RECHECKED || this == STALE;
    }
}
