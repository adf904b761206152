package io.coppice.datanode.index;

import java.time.Duration;
import org.rocksdb.MutableColumnFamilyOptions;

/// Tells RocksDB when to compact. For one thread.
final class CompactionSchedule {
    /// Each load brings a file for each shard, and those of different shards do not overlap.
    static final int USUAL_NEW_FILES = 8;

    static final Duration IDLE_TIME = Duration.ofSeconds(5);

    /// A trickle of writes makes the usual number of files in this time, so it is compacted at most twice as often.
    private static final Duration IDLE_COMPACTION_INTERVAL = Duration.ofMinutes(USUAL_NEW_FILES);

    private final NativeStore database;
    private boolean compacting = true;
    private boolean eager;
    private Duration nextEager = Duration.ZERO;

    CompactionSchedule(NativeStore database) {
        this.database = database;
    }

    /// Holds compactions back while one might not fit. Each search asks every new file, so a store that
    /// nobody writes to merges them without waiting for more.
    ///
    /// @param age how long the store has been open
    /// @param idle how long ago it was last written
    void adjust(long spareBytes, Duration age, Duration idle) {
        long stored = database.call(rocks -> rocks.getLongProperty("rocksdb.live-sst-files-size"));
        boolean fits = spareBytes > Math.min(StoreOptions.COMPACTION_BYTES, stored);
        boolean merge =
                idle.compareTo(IDLE_TIME) >= 0
                        && (eager
                                ? newFiles() > 0
                                : age.compareTo(nextEager) >= 0 && newFiles() > 1);
        if (fits != compacting || merge != eager) {
            MutableColumnFamilyOptions change =
                    MutableColumnFamilyOptions.builder()
                            .setDisableAutoCompactions(!fits)
                            .setLevel0FileNumCompactionTrigger(merge ? 1 : USUAL_NEW_FILES)
                            .build();
            database.runBlocking(rocks -> rocks.setOptions(database.entries, change));
            compacting = fits;
            eager = merge;
        }
        if (merge) {
            nextEager = age.plus(IDLE_COMPACTION_INTERVAL);
        }
    }

    /// How many files no compaction has reached yet.
    int newFiles() {
        return Integer.parseInt(
                database.call(rocks -> rocks.getProperty("rocksdb.num-files-at-level0")));
    }
}
