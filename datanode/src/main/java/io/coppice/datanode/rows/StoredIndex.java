package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.index.IndexStore;
import io.coppice.datanode.index.Keyspace;
import io.coppice.datanode.index.PostingEntries;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.spill.DiskSpace;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One index of one shard in the store, and which segments it *covers*: has an entry for each version of.
///
/// Committed and uncommitted segments share the entries. An entry names a row by its id, so a merge
/// writes none; those that no version needs any more are left to an [IndexSweep]. The posting lists of an inverted
/// index belong to one segment instead. Any thread may call it.
final class StoredIndex {
    /// No segment has this name. Its marker counts the entries that may be out of date.
    private static final long STALE = 0;

    /// The marker of a segment that has posting lists. The layout may not be known when that matters.
    private static final long POSTINGS = -1;

    private static final long LEAST_STALE_ENTRIES = 1024;

    /// A sweep is due once one entry in this many may be out of date.
    private static final int STALE_SHARE = 4;

    /// The same after a sweep that found little, as when updates leave the keys as they are.
    private static final int STALE_SHARE_AFTER_FEW = 2;

    /// What an entry takes on disk beside its key, at most.
    private static final int ENTRY_BYTES = 12;

    private final IndexStore store;
    private final Keyspace space;

    /// Held while entries are added or counted on. A sweep excludes all its holders.
    private final Lock adding;

    /// As in the store: the covered segments by name, each with about how many entries are its own.
    private final Map<Long, Long> markers;

    /// The open segments that are covered. They stay so, as a sweep sees them.
    private final Set<SegmentFile> covered = ConcurrentHashMap.newKeySet(2);

    private final Map<SegmentFile, SoftReference<RunKeys>> inHeap = new ConcurrentHashMap<>(0);
    private final List<SharedKeys> loads = new CopyOnWriteArrayList<>();
    private final CachedIndex cached;
    private volatile @Nullable IndexLayout layout;
    private volatile boolean dropped;
    private int staleShare = STALE_SHARE;

    StoredIndex(
            IndexStore store,
            KeyCache cache,
            Keyspace space,
            Lock adding,
            Map<Long, Long> markers) {
        cached = new CachedIndex(this, cache);
        this.store = store;
        this.space = space;
        this.adding = adding;
        this.markers = new HashMap<>(markers);
    }

    IndexStore store() {
        return store;
    }

    CachedIndex cached() {
        return cached;
    }

    Keyspace space() {
        return space;
    }

    /// Null until it is first used after a start.
    @Nullable IndexLayout layout() {
        return layout;
    }

    void setLayout(IndexLayout next) {
        layout = next;
    }

    /// Whether what it says of its entries is still true.
    boolean isCurrent() {
        return !dropped && store.isOpen();
    }

    void noteDropped() {
        dropped = true;
    }

    List<SharedKeys> loads() {
        return loads;
    }

    boolean covers(SegmentFile file) {
        if (covered.contains(file)) {
            return true;
        }
        adding.lock();
        try {
            synchronized (this) {
                if (!markers.containsKey(file.name())) {
                    return false;
                }
            }
            covered.add(file);
            return true;
        } finally {
            adding.unlock();
        }
    }

    void cover(SegmentFile file, DiskSpace disk) {
        if (!covers(file)) {
            // Readers that meet the same gap wait for the first to fill it.
            synchronized (file.ids()) {
                if (!covers(file)) {
                    disk.claim(0);
                    if (requireNonNull(layout).isInverted()) {
                        addPostings(file, false, disk);
                    } else {
                        add(file, keysOf(file), disk);
                    }
                }
            }
        }
    }

    /// [#cover], unless the disk is full.
    boolean tryToCover(SegmentFile file) {
        try {
            if (inHeap.containsKey(file) && !file.disk().hasRoom()) {
                return covers(file);
            }
            cover(file, file.disk());
            return true;
        } catch (SqlError e) {
            if (e.state() != SqlState.DISK_FULL) {
                throw e;
            }
            return false;
        }
    }

    /// For a segment that the store has no room for.
    RunKeys keysInHeap(SegmentFile file) {
        SoftReference<RunKeys> held = inHeap.get(file);
        RunKeys keys = held == null ? null : held.get();
        if (keys == null) {
            keys = new RunKeys(keysOf(file));
            inHeap.put(file, new SoftReference<>(keys));
        }
        return keys;
    }

    SortedKeys keysOf(SegmentFile file) {
        return new IndexKeyEncoder(requireNonNull(layout)).keysOf(file.segment(), false);
    }

    /// Covers a segment with its keys.
    void add(SegmentFile file, SortedKeys keys, DiskSpace disk) {
        disk.claim(keys.sizeBytes() + (long) ENTRY_BYTES * keys.count());
        whileCurrent(
                () -> {
                    store.add(space, keys);
                    loads.forEach(load -> load.compareWith(keys));
                    mark(Map.of(file.name(), (long) keys.count()), List.of());
                    covered.add(file);
                });
        inHeap.remove(file);
        cached.add(file, keys);
    }

    /// Covers a segment of an inverted index.
    ///
    /// @param strict whether a key that cannot be computed is an error
    void addPostings(SegmentFile file, boolean strict, DiskSpace disk) {
        whileCurrent(
                () -> {
                    forEachPart(
                            file,
                            strict,
                            part -> {
                                disk.claim(part.sizeBytes());
                                store.postings().add(part);
                            });
                    mark(Map.of(file.name(), POSTINGS), List.of());
                    covered.add(file);
                });
    }

    private void forEachPart(SegmentFile file, boolean strict, Consumer<PostingEntries> action) {
        new TokenEncoder(requireNonNull(layout))
                .forEachPart(
                        file.segment(),
                        strict,
                        (lists, part) ->
                                action.accept(new PostingEntries(space, file.name(), part, lists)));
    }

    /// How many of a covered segment's entries the store lacks.
    long countMissing(SegmentFile file) {
        if (!requireNonNull(layout).isInverted()) {
            return store.countMissing(space, keysOf(file));
        }
        LongAdder missing = new LongAdder();
        forEachPart(file, false, part -> missing.add(store.postings().countMissing(part)));
        return missing.sum();
    }

    /// Covers the result of a merge, if all that went into it was covered.
    void inherit(SegmentFile merged, List<SegmentFile> sources) {
        whileCurrent(
                () -> {
                    if (sources.stream().allMatch(this::covers) && !hasPostings()) {
                        moveCounts(merged, sources);
                        covered.add(merged);
                    }
                });
        cached.inherit(merged, sources);
    }

    private synchronized boolean hasPostings() {
        return markers.containsValue(POSTINGS);
    }

    private synchronized void moveCounts(SegmentFile merged, List<SegmentFile> sources) {
        Map<Long, Long> next = new HashMap<>();
        long entries = 0;
        long droppedRows = -merged.segment().rowCount();
        for (SegmentFile source : sources) {
            entries += markers.getOrDefault(source.name(), 0L);
            droppedRows += source.segment().rowCount();
            next.put(source.name(), 0L);
        }
        next.put(merged.name(), Math.min(entries, merged.segment().rowCount()));
        next.put(STALE, staleEntries() + Math.min(entries, droppedRows));
        mark(next, List.of());
    }

    private void whileCurrent(Runnable work) {
        adding.lock();
        try {
            if (!dropped) {
                work.run();
            }
        } finally {
            adding.unlock();
        }
    }

    void forget(SegmentFile closed) {
        covered.remove(closed);
        inHeap.remove(closed);
        cached.forget(closed);
    }

    /// Removes the markers of all other segments, whose entries then count as stale. Call it while
    /// nothing is being added.
    synchronized void keepOnly(Set<Long> segments) {
        List<Long> gone =
                Lists.filter(markers.keySet(), name -> name != STALE && !segments.contains(name));
        if (!gone.isEmpty()) {
            long entries =
                    gone.stream()
                            .mapToLong(name -> Math.max(0, markers.getOrDefault(name, 0L)))
                            .sum();
            mark(Map.of(STALE, staleEntries() + entries), gone);
        }
        store.postings().keepOnly(space, segments);
    }

    synchronized long staleEntries() {
        return markers.getOrDefault(STALE, 0L);
    }

    synchronized boolean isWorthSweeping() {
        long all = markers.values().stream().mapToLong(Long::longValue).sum();
        return layout != null
                && staleEntries() >= LEAST_STALE_ENTRIES
                && staleEntries() * staleShare >= all;
    }

    /// @param entries how many were thought to be out of date
    synchronized void noteSwept(long entries, long removed) {
        staleShare = removed * STALE_SHARE < entries ? STALE_SHARE_AFTER_FEW : STALE_SHARE;
        mark(Map.of(STALE, staleEntries() - entries), List.of());
    }

    private synchronized void mark(Map<Long, Long> set, Collection<Long> removed) {
        removed.forEach(markers::remove);
        store.mark(space, set, removed);
        markers.putAll(set);
    }
}
