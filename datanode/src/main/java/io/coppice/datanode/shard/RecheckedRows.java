package io.coppice.datanode.shard;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.datanode.rows.RowIds;
import org.jspecify.annotations.Nullable;

/// The rows of a shard that a statement has locked, and found changed since its snapshot. Its next
/// attempts at that snapshot see these rows as they are now. Every later statement has a later
/// snapshot, so nothing need end this.
public final class RecheckedRows {
    private RowIds ids = new RowIds();
    private volatile long snapshot;

    public synchronized void add(TransactionHandle by, long row) {
        if (snapshot != by.snapshot()) {
            ids = new RowIds();
            snapshot = by.snapshot();
        }
        if (!ids.contains(row)) {
            ids.add(by.statement(), row);
        }
    }

    /// Those for a statement, which counts only the ones that earlier numbers have added; or null.
    public @Nullable RowIds of(TransactionHandle statement) {
        if (snapshot != statement.snapshot()) {
            return null;
        }
        synchronized (this) {
            return ids;
        }
    }
}
