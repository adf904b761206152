package io.coppice.datanode.rows;

import io.coppice.datanode.key.SortedKeys;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/// The keys that a datanode keeps in the heap for its busy indexes. Any thread may call it.
///
/// Keys leave only when their segment has gone or nobody reads them. So indexes that do not all fit never take
/// turns at being loaded: those that came late stay in the store.
final class KeyCache {
    private static final Duration IDLE = Duration.ofSeconds(30);

    /// A guess at a key's length, until a segment's keys have been computed once.
    private static final int LIKELY_KEY_BYTES = 16;

    /// The place for one index's keys of one segment.
    static final class Slot {
        private final StoredIndex index;
        private final SegmentFile file;
        private volatile @Nullable RunKeys keys;
        private volatile boolean used;

        /// Guarded by the cache.
        private long bytes;

        Slot(StoredIndex index, SegmentFile file) {
            this.index = index;
            this.file = file;
            bytes = RunKeys.sizeBytes(rows(), (long) rows() * LIKELY_KEY_BYTES);
        }

        int rows() {
            return file.segment().rowCount();
        }

        @Nullable RunKeys keys() {
            return keys;
        }

        void noteUsed() {
            if (!used) {
                used = true;
            }
        }
    }

    private final long capacityBytes;
    private final Set<Slot> filled = new HashSet<>();
    private final Queue<List<Slot>> requests = new ConcurrentLinkedQueue<>();
    private long usedBytes;
    private long sweptNanos = System.nanoTime();

    KeyCache(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    /// Asks for slots that are of use only together to be filled in the background.
    void request(List<Slot> slots) {
        requests.add(slots);
    }

    /// For one thread, now and then.
    void maintain() {
        if (System.nanoTime() - sweptNanos > IDLE.toNanos()) {
            sweptNanos = System.nanoTime();
            evictUnused();
        }
        for (int left = requests.size(); left > 0; left--) {
            load(requests.remove());
        }
    }

    /// Fills the empty ones among some slots, for as long as all of those seem to fit.
    void load(List<Slot> slots) {
        for (Slot slot : slots) {
            if (slot.keys == null && fits(slots) && slot.file.tryRetain()) {
                try {
                    offer(slot, slot.index.keysOf(slot.file));
                } finally {
                    slot.file.release();
                }
            }
        }
    }

    private synchronized boolean fits(List<Slot> slots) {
        long missing = slots.stream().mapToLong(slot -> slot.keys == null ? slot.bytes : 0).sum();
        return usedBytes + missing <= capacityBytes;
    }

    /// Fills a slot if there is room. The caller holds its segment.
    synchronized void offer(Slot slot, SortedKeys keys) {
        slot.bytes = RunKeys.sizeBytes(keys.count(), keys.sizeBytes());
        if (slot.keys == null && usedBytes + slot.bytes <= capacityBytes) {
            slot.keys = new RunKeys(keys);
            slot.used = true;
            filled.add(slot);
            usedBytes += slot.bytes;
        }
    }

    synchronized void evict(Slot slot) {
        if (filled.remove(slot)) {
            slot.keys = null;
            usedBytes -= slot.bytes;
        }
    }

    /// Empties the slots that have not been read since the last call.
    synchronized void evictUnused() {
        for (Slot slot : List.copyOf(filled)) {
            if (!slot.used) {
                evict(slot);
            }
            slot.used = false;
        }
    }

    synchronized long usedBytes() {
        return usedBytes;
    }
}
