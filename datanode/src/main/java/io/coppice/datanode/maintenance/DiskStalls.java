package io.coppice.datanode.maintenance;

import io.coppice.cluster.client.DiskReserve;
import io.coppice.datanode.shard.Shard;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Remembers the background work that did not fit on the disk. Trying it again and again would take
/// the last room from writers, so it waits until there is more room or less to write.
final class DiskStalls {
    private static final Logger LOG = LoggerFactory.getLogger(DiskStalls.class);

    /// Logs come and go, and change what is free by less than this.
    private static final long NOTABLE_BYTES = 1 << 20;

    enum Work {
        FLUSH,
        MERGE,
        RECLAIM,
        DERIVE
    }

    private record Job(Shard shard, Work work) {}

    private record Stall(long size, long spareBytes) {}

    private final DiskReserve disk;
    private final Map<Job, Stall> stalls = new ConcurrentHashMap<>();

    DiskStalls(DiskReserve disk) {
        this.disk = disk;
    }

    /// Returns whether the work was done.
    ///
    /// @param size how much there is to write, in any unit
    boolean attempt(Shard shard, Work work, long size, Runnable action) {
        Job job = new Job(shard, work);
        Stall last = stalls.get(job);
        if (last != null
                && size >= last.size()
                && disk.spareBytes() < last.spareBytes() + NOTABLE_BYTES) {
            return false;
        }
        try {
            action.run();
            stalls.remove(job);
            return true;
        } catch (SqlError | UncheckedIOException e) {
            if (SqlError.from(e).state() != SqlState.DISK_FULL) {
                throw e;
            }
            if (stalls.isEmpty()) {
                LOG.warn("Background work waits for room: {}", e.getMessage());
            }
            stalls.put(job, new Stall(size, disk.spareBytes()));
            return false;
        }
    }

    /// Says that a shard has no work of a kind any more.
    void forget(Shard shard, Work work) {
        stalls.remove(new Job(shard, work));
    }

    boolean holdsUp(Shard shard) {
        return Stream.of(Work.values()).anyMatch(work -> stalls.containsKey(new Job(shard, work)));
    }

    void forgetDroppedShards() {
        stalls.keySet().removeIf(job -> job.shard().rows().isClosed());
    }
}
