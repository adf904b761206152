package io.coppice.datanode.rows;

/// A version in a segment.
public record StoredRow(Run run, int position) implements Version {
    @Override
    public long id() {
        return run.file().rowId(position);
    }

    @Override
    public long born() {
        return run.born(position);
    }

    @Override
    public boolean isDead() {
        return run.deletes().isDead(position);
    }

    boolean isDeadAt(long stamp) {
        return run.deletes().isDeadAt(position, stamp);
    }

    @Override
    public boolean isVisibleAt(long stamp) {
        return born() <= stamp && !isDeadAt(stamp);
    }
}
