package io.coppice.datanode.maintenance;

/// Makes the building of projections give way to a load of their tables. Queries read the rows meanwhile.
/// One thread uses it, and supplies the times.
final class ProjectionPace {
    /// For a group. Fewer leave processors to spare.
    private static final long LOAD_ROWS_PER_SECOND = 50_000;

    /// During a load, it rests this many times as long as it has worked.
    private static final int REST = 15;

    private static final long SECOND = 1_000_000_000;

    private long countedAt;
    private long countedRows;
    private long restUntil;
    private boolean loading;

    ProjectionPace(long now) {
        countedAt = now;
        restUntil = now;
    }

    /// @param rows in the segments of all the group's tables that have projections
    void observe(long rows, long now) {
        long elapsed = now - countedAt;
        boolean fast =
                rows - countedRows
                        > LOAD_ROWS_PER_SECOND * Math.max(1.0, (double) elapsed / SECOND);
        if (fast || elapsed >= SECOND) {
            loading = fast;
            countedAt = now;
            countedRows = rows;
        }
    }

    boolean mayWork(long now) {
        return !loading || now - restUntil >= 0;
    }

    void worked(long start, long end) {
        restUntil = end + REST * (end - start);
    }
}
