package io.coppice.engine.window;

/// A place among the peer groups of a partition, which only moves forward.
final class PeerCursor {
    private final PeerGroups groups;
    private final int partitionEnd;
    private long group;
    private int start;

    /// The rows from `start` up to here are known to be peers.
    private int known;

    private boolean complete;

    PeerCursor(PeerGroups groups, int from, int to) {
        this.groups = groups;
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
            complete = known == partitionEnd || groups.startsAt(known);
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
}
