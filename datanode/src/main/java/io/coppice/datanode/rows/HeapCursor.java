package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;

/// Walks the keys of a run that the index store had no room for.
final class HeapCursor implements KeyCursor {
    private final Run run;
    private final SortedKeys keys;
    private final int from;
    private final int to;
    private final int step;
    private int rank;

    HeapCursor(Run run, SortedKeys keys, KeyRange range, boolean backward) {
        this.run = run;
        this.keys = keys;
        from = keys.rankOf(range.low());
        to = keys.rankOf(range.high());
        step = backward ? -1 : 1;
        rank = backward ? to : from - 1;
    }

    @Override
    public boolean next() {
        rank += step;
        return rank >= from && rank < to;
    }

    @Override
    public byte[] key() {
        return keys.key(rank);
    }

    @Override
    public Version version() {
        return new StoredRow(run, keys.position(rank));
    }
}
