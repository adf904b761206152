package io.coppice.datanode.rows;

import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// What the [KeyCache] holds of one index of one shard, and when it should hold more. Any thread may call it.
final class CachedIndex {
    private static final int LEAST_SEARCHES = 64;

    /// Computing this many keys costs about as much as one search of the store.
    private static final int KEYS_PER_SEARCH = 64;

    private final StoredIndex index;
    private final KeyCache cache;
    private final Map<SegmentFile, KeyCache.Slot> slots = new ConcurrentHashMap<>(0);

    /// A guess, as threads race for it.
    private int searches;

    CachedIndex(StoredIndex index, KeyCache cache) {
        this.index = index;
        this.cache = cache;
    }

    /// The caller holds the segment.
    KeyCache.Slot slotOf(SegmentFile file) {
        return slots.computeIfAbsent(file, _ -> new KeyCache.Slot(index, file));
    }

    /// Counts a search that had to do without some keys, and asks for them once they would have paid.
    void noteMiss(List<KeyCache.Slot> wanted) {
        if (++searches % LEAST_SEARCHES == 0) {
            long rows =
                    wanted.stream().mapToLong(slot -> slot.keys() == null ? slot.rows() : 0).sum();
            if (searches >= rows / KEYS_PER_SEARCH) {
                searches = 0;
                cache.request(wanted);
            }
        }
    }

    /// Keeps a new segment's keys, if those of another are kept.
    void add(SegmentFile file, SortedKeys keys) {
        if (slots.values().stream().anyMatch(slot -> slot.keys() != null)) {
            cache.offer(slotOf(file), keys);
        }
    }

    /// Loads the keys of a merge's result, if those of all that went into it are kept.
    void inherit(SegmentFile merged, List<SegmentFile> sources) {
        if (!Lists.any(sources, source -> !holds(source))) {
            cache.load(List.of(slotOf(merged)));
        }
    }

    private boolean holds(SegmentFile file) {
        KeyCache.Slot slot = slots.get(file);
        return slot != null && slot.keys() != null;
    }

    void forget(SegmentFile closed) {
        KeyCache.Slot slot = slots.remove(closed);
        if (slot != null) {
            cache.evict(slot);
        }
    }
}
