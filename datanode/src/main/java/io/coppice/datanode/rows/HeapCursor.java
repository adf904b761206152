package io.coppice.datanode.rows;

import static io.coppice.datanode.rows.DeadBlocks.BLOCK_KEYS;

import io.coppice.datanode.key.KeyRange;

/// Walks a run's keys in the heap, past the versions that had died by a stamp.
final class HeapCursor implements KeyCursor {

    private final Run run;
    private final RunKeys keys;
    private final DeadBlocks deadBlocks;
    private final long stamp;
    private final int from;
    private final int to;
    private final int step;
    private int rank;

    HeapCursor(
            Run run,
            RunKeys keys,
            DeadBlocks deadBlocks,
            KeyRange range,
            boolean backward,
            long stamp) {
        this.run = run;
        this.keys = keys;
        this.deadBlocks = deadBlocks;
        this.stamp = stamp;
        from = keys.rankOf(range.low());
        to = keys.rankFrom(from, range.high());
        step = backward ? -1 : 1;
        rank = backward ? to : from - 1;
    }

    @Override
    public boolean next() {
        int lastOfBlock = step > 0 ? BLOCK_KEYS - 1 : 0;
        int passed = 0;
        for (rank += step; rank >= from && rank < to; rank += step) {
            int block = rank / BLOCK_KEYS;
            if (deadBlocks.isDeadAt(block, stamp)) {
                rank = block * BLOCK_KEYS + lastOfBlock;
            } else if (stamp == BEFORE_ALL_DEATHS
                    || !run.deletes().isDeadAt(keys.position(rank), stamp)) {
                return true;
            } else if (++passed >= BLOCK_KEYS && rank % BLOCK_KEYS == lastOfBlock) {
                deadBlocks.noteDead(block, stamp, keys.count());
            }
        }
        return false;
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
