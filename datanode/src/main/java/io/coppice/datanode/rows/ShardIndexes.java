package io.coppice.datanode.rows;

import io.coppice.datanode.index.DamagedStore;
import io.coppice.datanode.index.IndexStore;
import io.coppice.datanode.index.Keyspace;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.spill.DiskSpace;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// What the index store holds for one replica of a shard. It lasts as long as that has an open
/// segment. Any thread may call it.
public final class ShardIndexes {
    private record Loaded(IndexStore store, Map<Long, StoredIndex> byOid) {}

    private final NodeIndexes node;
    private final ReplicaKey shard;
    private final Set<SegmentFile> files = ConcurrentHashMap.newKeySet(2);

    /// Those who add entries share it; whoever removes some has it alone.
    private final ReadWriteLock entries = new ReentrantReadWriteLock();

    private volatile @Nullable Loaded loaded;

    /// For the cleaning thread alone.
    private @Nullable IndexSweep sweep;

    private boolean giveWay;

    ShardIndexes(NodeIndexes node, ReplicaKey shard) {
        this.node = node;
        this.shard = shard;
    }

    /// Those of the shard that a new run is for.
    public static ShardIndexes of(ReplicaKey shard, Run run) {
        run.file().belongTo(shard);
        return run.file().indexes();
    }

    /// Gives an index the entries of a run, unless it has them.
    public void cover(IndexLayout index, Run run, DiskSpace disk) {
        healing(
                index,
                stored -> {
                    stored.cover(run.file(), disk);
                    return true;
                });
    }

    /// Gives an index the entries of a run of new rows.
    public void add(IndexLayout index, Run run, SortedKeys keys) {
        healing(
                index,
                stored -> {
                    stored.add(run.file(), keys, run.file().disk());
                    return true;
                });
    }

    /// [#add] for an inverted index.
    public void addPostings(IndexLayout index, Run run) {
        healing(
                index,
                stored -> {
                    stored.addPostings(run.file(), true, run.file().disk());
                    return true;
                });
    }

    /// The positions of a run's rows that have such a token. Empty if the index lacks the
    /// run, and the disk has no room for it.
    Optional<RoaringBitmap> rowsWith(IndexLayout index, SegmentFile file, TokenQuery.Has token) {
        return healing(
                index,
                stored ->
                        stored.tryToCover(file)
                                ? Optional.of(
                                                stored.store()
                                                        .postings()
                                                        .rowsWith(
                                                                stored.space(), file.name(), token))
                                        .filter(_ -> stored.isCurrent())
                                : Optional.empty());
    }

    /// [#add] for a unique index.
    ///
    /// @param coverOthers has the index cover the shard's other runs
    public SharedKeys addUnique(IndexLayout index, Run run, SortedKeys keys, Runnable coverOthers) {
        return healing(
                index,
                stored -> {
                    SharedKeys shared = new SharedKeys(stored, keys);
                    try {
                        coverOthers.run();
                        shared.searchAndAdd(run.file());
                        return shared;
                    } catch (RuntimeException | Error e) {
                        shared.close();
                        throw e;
                    }
                });
    }

    /// Lets the result of a merge have the entries of what went into it.
    public void inherit(Run merged, List<Run> sources) {
        forEachIndex(stored -> stored.inherit(merged.file(), Lists.map(sources, Run::file)));
    }

    /// Compares an index with the rows of some runs, and has it built again if they differ.
    ///
    /// @return what is wrong, if anything
    public Optional<String> verify(IndexLayout index, List<Run> runs) {
        StoredIndex stored = healing(index, current -> current);
        try {
            long missing =
                    runs.stream()
                            .map(Run::file)
                            .filter(stored::covers)
                            .mapToLong(stored::countMissing)
                            .sum();
            if (missing == 0 || !stored.isCurrent()) {
                return Optional.empty();
            }
            throw new DamagedStore(missing + " of its entries are missing");
        } catch (DamagedStore e) {
            return replaceStore(stored, e);
        }
    }

    /// The indexes that have entries.
    public Set<Long> oids() {
        return Set.copyOf(loaded().byOid().keySet());
    }

    /// About what each index takes, by oid.
    public Map<Long, Long> sizes() {
        Map<Long, Long> bytes = new HashMap<>();
        forEachIndex(
                stored ->
                        bytes.put(
                                stored.space().index(), stored.store().sizeBytes(stored.space())));
        return bytes;
    }

    /// Removes indexes that no statement can be using.
    public void drop(Collection<Long> oids) {
        Loaded current = loaded();
        entries.writeLock().lock();
        try {
            List<StoredIndex> dropped =
                    oids.stream().map(current.byOid()::remove).filter(Objects::nonNull).toList();
            dropped.forEach(StoredIndex::noteDropped);
            if (!dropped.isEmpty()) {
                current.store().drop(Lists.map(dropped, StoredIndex::space));
            }
        } catch (DamagedStore e) {
            node.replace(current.store(), null, e);
        } finally {
            entries.writeLock().unlock();
        }
    }

    /// Does work on an index. If the store proves damaged, it does it again on an empty one.
    <T> T healing(IndexLayout index, Function<StoredIndex, T> work) {
        StoredIndex stored = use(index);
        try {
            return work.apply(stored);
        } catch (DamagedStore e) {
            replaceStore(stored, e);
        }
        try {
            return work.apply(use(index));
        } catch (DamagedStore e) {
            throw SqlError.of(
                            SqlState.INDEX_CORRUPTED,
                            "index \"%s\" is damaged",
                            index.index().name())
                    .detail(String.valueOf(e.getMessage()));
        }
    }

    Optional<String> replaceStore(StoredIndex damaged, DamagedStore cause) {
        return node.replace(damaged.store(), damaged.layout(), cause);
    }

    private void forEachIndex(Consumer<StoredIndex> work) {
        for (StoredIndex stored : loaded().byOid().values()) {
            try {
                work.accept(stored);
            } catch (DamagedStore e) {
                replaceStore(stored, e);
            }
        }
    }

    private StoredIndex use(IndexLayout index) {
        StoredIndex stored = notice(index.oid());
        stored.setLayout(index);
        return stored;
    }

    /// Knows of an index from now on, even if it has no marker.
    StoredIndex notice(long oid) {
        Loaded current = loaded();
        return current.byOid().computeIfAbsent(oid, _ -> newIndex(current.store(), oid, Map.of()));
    }

    private Loaded loaded() {
        Loaded known = loaded;
        return known != null && known.store().isOpen() ? known : load();
    }

    private synchronized Loaded load() {
        IndexStore store = node.store();
        if (loaded == null || !loaded.store().equals(store)) {
            Map<Long, StoredIndex> byOid = new ConcurrentHashMap<>(2);
            try {
                store.markers(shard.group(), shard.shard())
                        .forEach((oid, markers) -> byOid.put(oid, newIndex(store, oid, markers)));
            } catch (DamagedStore e) {
                node.replace(store, null, e);
                return load();
            }
            loaded = new Loaded(store, byOid);
        }
        return loaded;
    }

    private StoredIndex newIndex(IndexStore store, long oid, Map<Long, Long> markers) {
        return new StoredIndex(store, node.keyCache(), keyspace(oid), entries.readLock(), markers);
    }

    Keyspace keyspace(long index) {
        return new Keyspace(shard.group(), shard.shard(), index);
    }

    ReplicaKey shard() {
        return shard;
    }

    void register(SegmentFile file) {
        files.add(file);
    }

    /// Returns whether the same segment is still open in another folder.
    boolean unregister(SegmentFile file) {
        files.remove(file);
        Loaded known = loaded;
        if (known != null) {
            known.byOid().values().forEach(stored -> stored.forget(file));
        }
        node.cleanSoon(this);
        return files.stream().anyMatch(other -> other.name() == file.name());
    }

    boolean isSweeping() {
        return sweep != null && !giveWay;
    }

    boolean isEmpty() {
        return files.isEmpty() && oids().isEmpty();
    }

    /// Removes some of what no open segment needs, and returns whether more is left. It gives way to writers.
    boolean clean() {
        giveWay = !entries.writeLock().tryLock();
        if (giveWay) {
            return true;
        }
        List<SegmentFile> open = Lists.filter(files, SegmentFile::tryRetain);
        try {
            if (open.isEmpty()) {
                drop(oids());
                return false;
            }
            Set<Long> names = open.stream().map(SegmentFile::name).collect(Collectors.toSet());
            forEachIndex(stored -> stored.keepOnly(names));
            return sweep(open);
        } finally {
            entries.writeLock().unlock();
            open.forEach(SegmentFile::release);
        }
    }

    private boolean sweep(List<SegmentFile> open) {
        if (sweep == null || !sweep.index().isCurrent()) {
            sweep =
                    loaded().byOid().values().stream()
                            .filter(StoredIndex::isWorthSweeping)
                            .findAny()
                            .map(IndexSweep::new)
                            .orElse(null);
        }
        IndexSweep current = sweep;
        if (current == null) {
            return false;
        }
        try {
            RunSet runs = new RunSet(Lists.map(open, file -> new Run(file, 0, List.of())));
            sweep = current.step(runs) ? current : null;
        } catch (DamagedStore e) {
            replaceStore(current.index(), e);
        }
        return true;
    }
}
