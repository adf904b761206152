package io.coppice.datanode.rows;

import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/// Remembers the blocks of a run's [RunKeys] whose versions have all died, so that the reader of a queue steps
/// over the jobs that are done a block at a time. Any thread may call it.
final class DeadBlocks {
    static final int BLOCK_KEYS = 32;

    /// For each block, a stamp by which all its versions had died, or zero if none is known.
    private volatile @Nullable AtomicLongArray stamps;

    boolean isDeadAt(int block, long stamp) {
        AtomicLongArray known = stamps;
        long deadBy = known == null ? 0 : known.get(block);
        return deadBy != 0 && deadBy <= stamp;
    }

    /// Threads that race may lose a note, or keep the later stamp, which is as true.
    void noteDead(int block, long stamp, int keyCount) {
        AtomicLongArray known = stamps;
        if (known == null) {
            known = new AtomicLongArray(Math.ceilDiv(keyCount, BLOCK_KEYS));
            stamps = known;
        }
        known.set(block, stamp);
    }
}
