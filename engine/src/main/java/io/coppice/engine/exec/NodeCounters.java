package io.coppice.engine.exec;

import io.coppice.engine.plan.QueryProfile;
import org.jspecify.annotations.Nullable;

/// What one plan node of one task has done. Any of its threads may count.
public final class NodeCounters {
    private long rows;
    private long loops;
    private long firstRowNanos;
    private long endNanos;
    private long spilledBytes;
    private QueryProfile.@Nullable ScanProfile scan;

    public synchronized void addScan(QueryProfile.ScanProfile more) {
        scan = scan == null ? more : scan.plus(more);
    }

    synchronized void addSpilled(long bytes) {
        spilledBytes += bytes;
    }

    synchronized void addRows(int count, long nowNanos) {
        firstRowNanos = rows == 0 ? nowNanos : firstRowNanos;
        rows += count;
    }

    synchronized void endLoop(long nowNanos) {
        firstRowNanos = rows == 0 ? nowNanos : firstRowNanos;
        endNanos = nowNanos;
        loops++;
    }

    /// Shows work that another task did for this one. Its scan is counted there only.
    synchronized void adopt(QueryProfile.NodeProfile other) {
        rows = other.rows();
        loops = other.loops();
        firstRowNanos = other.firstRowNanos();
        endNanos = other.endNanos();
    }

    synchronized QueryProfile.NodeProfile profile() {
        return new QueryProfile.NodeProfile(
                rows, loops, firstRowNanos, endNanos, spilledBytes, scan);
    }
}
