package io.coppice.datanode.rows;

import io.coppice.datanode.index.DamagedStore;
import io.coppice.datanode.index.EntryRange;
import io.coppice.datanode.index.IndexStore;
import io.coppice.datanode.index.Keyspace;
import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Some runs of one shard, and the ways to find their rows: by id and by key. Any thread may call it.
final class RunSet {
    static final RunSet EMPTY = new RunSet(List.of());

    private static final int MAX_RUNS_WALKED = 4;

    private record Covering(StoredIndex stored, CachedRuns cached) {}

    private final List<Run> runs;
    private final DeadPrefixes deadPrefixes;

    /// By oid, the indexes that are known to cover all these runs.
    private final Map<Long, Covering> covering = new ConcurrentHashMap<>(0);

    private volatile @Nullable RunDirectory directory;

    RunSet(List<Run> runs) {
        this(runs, new DeadPrefixes());
    }

    private RunSet(List<Run> runs, DeadPrefixes deadPrefixes) {
        this.runs = List.copyOf(runs);
        this.deadPrefixes = deadPrefixes;
    }

    /// The same versions in other runs, less some that are dead to every reader.
    RunSet merged(List<Run> others) {
        return new RunSet(others, deadPrefixes);
    }

    /// Oldest first.
    List<Run> runs() {
        return runs;
    }

    /// Those that may have a row, oldest first.
    List<Run> near(long id) {
        if (runs.size() <= MAX_RUNS_WALKED) {
            return runs;
        }
        RunDirectory known = directory;
        if (known == null) {
            known = new RunDirectory(runs);
            directory = known;
        }
        return known.near(id);
    }

    /// Has an index built for the runs that it lacks, and returns those that the disk has no room for.
    List<Run> cover(IndexLayout index) {
        if (runs.isEmpty() || coveringOf(index) != null) {
            return List.of();
        }
        return indexes()
                .healing(
                        index,
                        stored -> {
                            List<Run> left =
                                    Lists.filter(runs, run -> !stored.tryToCover(run.file()));
                            if (left.isEmpty()) {
                                covering.put(index.oid(), coveringBy(stored));
                            }
                            return left;
                        });
    }

    private Covering coveringBy(StoredIndex stored) {
        return new Covering(stored, new CachedRuns(runs, stored.cached()));
    }

    private @Nullable Covering coveringOf(IndexLayout index) {
        Covering known = covering.get(index.oid());
        return known != null && known.stored().isCurrent() ? known : null;
    }

    /// A page of an index's entries.
    List<byte[]> read(IndexLayout index, EntryRange range, boolean backward, int limit) {
        Covering known = coveringOf(index);
        if (known != null) {
            try {
                return known.stored().store().read(range, backward, limit);
            } catch (DamagedStore e) {
                indexes().replaceStore(known.stored(), e);
            }
        }
        return indexes()
                .healing(
                        index,
                        stored -> {
                            runs.forEach(run -> stored.cover(run.file(), run.file().disk()));
                            return stored.store().read(range, backward, limit);
                        });
    }

    /// Cursors that together give every version in a range of keys that had not died by a stamp.
    List<KeyCursor> cursors(IndexLayout index, KeyRange keys, boolean backward, long stamp) {
        List<KeyCursor> cached = cachedCursors(index, keys, backward, stamp);
        if (cached != null) {
            return cached;
        }
        List<KeyCursor> cursors = new ArrayList<>(2);
        List<Run> uncovered = cover(index);
        if (!uncovered.isEmpty()) {
            uncovered.forEach(run -> cursors.add(heapCursor(run, index, keys, backward)));
            cursors.addAll(without(uncovered).cursors(index, keys, backward, stamp));
        } else if (!runs.isEmpty()) {
            cursors.add(liveCursor(index, entries(index, keys), backward && !keys.single(), stamp));
        }
        return cursors;
    }

    private @Nullable List<KeyCursor> cachedCursors(
            IndexLayout index, KeyRange keys, boolean backward, long stamp) {
        Covering known = coveringOf(index);
        return known == null ? null : known.cached().cursors(keys, backward, stamp);
    }

    private KeyCursor liveCursor(
            IndexLayout index, EntryRange range, boolean backward, long stamp) {
        StoredCursor cursor =
                new StoredCursor(
                        this,
                        index,
                        deadPrefixes.skip(range, backward, stamp),
                        backward,
                        version -> !version.isDeadAt(stamp));
        return new KeyCursor() {
            private boolean started;

            @Override
            public boolean next() {
                boolean more = cursor.next();
                if (!started) {
                    started = true;
                    deadPrefixes.learn(range, backward, stamp, cursor);
                }
                return more;
            }

            @Override
            public byte[] key() {
                return cursor.key();
            }

            @Override
            public Version version() {
                return cursor.version();
            }
        };
    }

    /// Some version whose key is in a range and which passes a test, if there is one.
    @Nullable Version find(IndexLayout index, KeyRange keys, Predicate<Version> test) {
        if (runs.isEmpty()) {
            return null;
        }
        List<KeyCursor> cached = cachedCursors(index, keys, false, KeyCursor.BEFORE_ALL_DEATHS);
        if (cached != null) {
            return findInNewest(cached, test);
        }
        List<Run> uncovered = cover(index);
        for (Run run : uncovered) {
            Version found = heapCursor(run, index, keys, false).first(test);
            if (found != null) {
                return found;
            }
        }
        if (!uncovered.isEmpty()) {
            return without(uncovered).find(index, keys, test);
        }
        Covering known = coveringOf(index);
        return known != null && keys.single()
                ? findByHint(known.stored().store(), index, keys, test)
                : search(index, keys, test);
    }

    private @Nullable Version findByHint(
            IndexStore store, IndexLayout index, KeyRange keys, Predicate<Version> test) {
        Keyspace space = indexes().keyspace(index.oid());
        Bytes key = Bytes.of(keys.low());
        byte[] guess = store.guess(space, key);
        List<EntryResolver.Match> matches =
                guess == null
                        ? List.of()
                        : new EntryResolver(this, index).resolve(List.of(guess), test);
        if (!matches.isEmpty()) {
            return matches.getFirst().version();
        }
        Version found = search(index, keys, test);
        if (found != null) {
            store.remember(space, key, found.id());
        }
        return found;
    }

    private @Nullable Version search(IndexLayout index, KeyRange keys, Predicate<Version> test) {
        return new StoredCursor(this, index, entries(index, keys), false, test).first(_ -> true);
    }

    private static @Nullable Version findInNewest(List<KeyCursor> byAge, Predicate<Version> test) {
        for (int run = byAge.size() - 1; run >= 0; run--) {
            Version found = byAge.get(run).first(test);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /// Call it when dead versions have come back.
    void forgetDeaths() {
        deadPrefixes.clear();
        covering.replaceAll((_, known) -> coveringBy(known.stored()));
    }

    private KeyCursor heapCursor(Run run, IndexLayout index, KeyRange keys, boolean backward) {
        return new HeapCursor(
                run,
                indexes().healing(index, stored -> stored.keysInHeap(run.file())),
                new DeadBlocks(),
                keys,
                backward,
                KeyCursor.BEFORE_ALL_DEATHS);
    }

    private RunSet without(List<Run> others) {
        return new RunSet(Lists.filter(runs, run -> !others.contains(run)));
    }

    private EntryRange entries(IndexLayout index, KeyRange keys) {
        return indexes().keyspace(index.oid()).entries(keys);
    }

    private ShardIndexes indexes() {
        return runs.getFirst().file().indexes();
    }
}
