package io.coppice.engine.window;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.spill.PagedRows;
import java.util.List;

/// A place among the peer groups of a partition, which only moves forward.
final class PeerCursor {
    private final PagedRows rows;
    private final List<SortKey> order;
    private final int partitionEnd;
    private long group;
    private int start;

    /// The rows from `start` up to here are known to be peers.
    private int known;

    private boolean complete;

    PeerCursor(PagedRows rows, List<SortKey> order, int from, int to) {
        this.rows = rows;
        this.order = order;
        partitionEnd = to;
        start = from;
        known = from + 1;
    }

    /// Moves to the group of a row.
    PeerCursor of(int row) {
        while (!reaches(row)) {
            step();
        }
        return this;
    }

    /// The first row of a group, or the partition's end if it has no such group.
    int startOfGroup(long number) {
        while (group < number && start < partitionEnd) {
            step();
        }
        return start;
    }

    long group() {
        return group;
    }

    int start() {
        return start;
    }

    int end() {
        reaches(partitionEnd);
        return known;
    }

    /// Whether the group goes on to `row`. It looks no further than it must.
    private boolean reaches(int row) {
        while (known <= row && !complete) {
            complete = known == partitionEnd || !isPeerOfPrevious(known);
            known += complete ? 0 : 1;
        }
        return row < known;
    }

    private void step() {
        start = end();
        known = start + 1;
        complete = false;
        group++;
    }

    private boolean isPeerOfPrevious(int row) {
        return VectorOrder.compare(
                        order,
                        rows.pageOf(row - 1),
                        rows.placeOf(row - 1),
                        rows.pageOf(row),
                        rows.placeOf(row))
                == 0;
    }
}
