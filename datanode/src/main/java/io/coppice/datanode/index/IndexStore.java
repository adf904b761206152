package io.coppice.datanode.index;

import io.coppice.consensus.Durable;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Range;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;

/// The entries of all a node's indexes. Any thread may call it, and any call may throw [DamagedStore].
///
/// Beside the entries it holds *markers*. Each says that an index has all the entries of a segment.
/// There is no log: a crash takes back the latest writes, but never one without all those after it.
/// So a marker is written after its entries and removed before them, and is then always true.
public final class IndexStore implements AutoCloseable {
    /// A dropped index of this size is worth a compaction, to have its space back at once.
    private static final long NOTABLE_BYTES = 64 << 10;

    private static final long FLUSH_ENTRIES = 500_000;

    /// What a deletion counts for, in entries. Only once it is in a file can a compaction take it away.
    private static final long REMOVAL_WEIGHT = 8;

    private static final long RANGE_WEIGHT = 1000;

    private static final byte[] END = {(byte) 0xFF};

    private final NativeStore database;
    private final Path drafts;
    private final RowHints hints =
            new RowHints(Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 100));
    private final AtomicLong pressure = new AtomicLong();
    private final CompactionSchedule compactions;
    private final long openedNanos = System.nanoTime();
    private volatile boolean written;
    private volatile long writtenNanos = openedNanos;

    /// Creates the folder if it is missing.
    public IndexStore(Path folder) throws IOException {
        drafts = folder.resolve("drafts");
        Durable.deleteTree(drafts);
        Files.createDirectories(drafts);
        database = new NativeStore(folder);
        compactions = new CompactionSchedule(database);
    }

    public boolean isOpen() {
        return database.isOpen();
    }

    /// The first entries of a range. Those of a single key come in the order of their row ids.
    public List<byte[]> read(EntryRange range, boolean backward, int limit) {
        return read(range, backward, limit, false);
    }

    /// @param values whether to give the entries' values in their place
    List<byte[]> read(EntryRange range, boolean backward, int limit, boolean values) {
        boolean forward = !backward || range.singleKey();
        return database.call(
                rocks -> {
                    IdleIterators iterators =
                            range.singleKey() ? database.forKeys : database.forRanges;
                    List<byte[]> entries =
                            forward ? iterators.read(rocks, range, limit, values) : null;
                    return entries != null
                            ? entries
                            : readWithinBounds(range, !forward, limit, values);
                });
    }

    private List<byte[]> readWithinBounds(
            EntryRange range, boolean backward, int limit, boolean values) throws RocksDBException {
        List<byte[]> entries = new ArrayList<>();
        database.scan(
                database.entries,
                range,
                backward,
                entry ->
                        entries.add(values ? entry.value() : entry.key())
                                && entries.size() < limit);
        return entries;
    }

    /// An entry that a key may have, without a search.
    public byte @Nullable [] guess(Keyspace space, Bytes key) {
        long rowId = hints.find(space, key);
        return rowId == RowHints.NONE ? null : space.entry(key, rowId);
    }

    /// Says which row to [#guess] for a key.
    public void remember(Keyspace space, Bytes key, long rowId) {
        hints.remember(space, key, rowId);
    }

    /// The ranks of the keys that some entry has. Keys that lie apart from the stored ones cost next to nothing.
    public BitSet findAny(Keyspace space, SortedKeys keys) {
        BitSet found = new BitSet();
        if (keys.count() > 0) {
            KeyRange span =
                    new KeyRange(keys.key(0), KeyRange.after(keys.key(keys.count() - 1)), false);
            if (!read(space.entries(span), false, 1).isEmpty()) {
                database.runBlocking(rocks -> seekEach(rocks, space, keys, false, found));
            }
        }
        return found;
    }

    /// How many of a segment's entries are not here.
    public int countMissing(Keyspace space, SortedKeys keys) {
        BitSet found = new BitSet();
        database.runBlocking(rocks -> seekEach(rocks, space, keys, true, found));
        return keys.count() - found.cardinality();
    }

    private void seekEach(
            RocksDB rocks, Keyspace space, SortedKeys keys, boolean sameRow, BitSet found)
            throws RocksDBException {
        try (RocksIterator iterator = rocks.newIterator(database.options.singleKey)) {
            RisingSeeks seeks = new RisingSeeks(iterator);
            for (int rank = 0; rank < keys.count(); rank++) {
                Bytes key = keys.view(rank);
                byte[] target = space.entry(key, sameRow ? keys.id(rank) : 0);
                byte[] entry = seeks.firstFrom(target);
                if (entry != null) {
                    found.set(
                            rank,
                            sameRow ? Arrays.equals(entry, target) : Keyspace.hasKey(entry, key));
                }
            }
        }
    }

    public void add(Keyspace space, SortedKeys keys) {
        add(new KeyEntries(space, keys));
        for (int rank = 0; rank < keys.count(); rank++) {
            hints.remember(space, keys.view(rank), keys.id(rank));
        }
    }

    void add(EntryWriter entries) {
        database.runBlocking(rocks -> entries.write(database, rocks, drafts));
        discardIterators();
        pressure.addAndGet(entries.weight());
    }

    public PostingStore postings() {
        return new PostingStore(this, database);
    }

    /// Call it now and then too, to let go of the files that compactions have replaced.
    public void discardIterators() {
        database.call(
                _ -> {
                    database.discardIterators();
                    return true;
                });
    }

    public void remove(List<byte[]> entries) {
        write(
                batch -> {
                    for (byte[] entry : entries) {
                        batch.delete(entry);
                    }
                });
        pressure.addAndGet(REMOVAL_WEIGHT * entries.size());
    }

    void removeRanges(List<EntryRange> ranges) {
        write(
                batch -> {
                    for (EntryRange range : ranges) {
                        batch.deleteRange(range.low(), range.high());
                    }
                });
        pressure.addAndGet(RANGE_WEIGHT * ranges.size());
    }

    /// The markers of one shard: by index, then by segment, the number that was stored with each.
    public Map<Long, Map<Long, Long>> markers(int group, long shard) {
        EntryRange range =
                new EntryRange(
                        new Keyspace(group, shard, 0).whole().low(),
                        new Keyspace(group, shard + 1, 0).whole().low(),
                        false);
        Map<Long, Map<Long, Long>> markers = new HashMap<>();
        NativeStore.Visitor collect =
                marker -> {
                    byte[] key = marker.key();
                    Map<Long, Long> ofIndex =
                            markers.computeIfAbsent(Keyspace.of(key).index(), _ -> new HashMap<>());
                    ofIndex.put(
                            ByteBuffer.wrap(key).getLong(Keyspace.PREFIX_BYTES),
                            ByteBuffer.wrap(marker.value()).getLong());
                    return true;
                };
        return database.call(
                _ -> {
                    database.scan(database.markers, range, false, collect);
                    return markers;
                });
    }

    /// Sets some markers and removes others, in one step.
    public void mark(Keyspace space, Map<Long, Long> set, Collection<Long> removed) {
        write(
                batch -> {
                    for (long segment : removed) {
                        batch.delete(database.markers, space.marker(segment));
                    }
                    for (Map.Entry<Long, Long> marker : set.entrySet()) {
                        byte[] number =
                                ByteBuffer.allocate(Long.BYTES).putLong(marker.getValue()).array();
                        batch.put(database.markers, space.marker(marker.getKey()), number);
                    }
                });
    }

    /// Removes all the entries and markers of some indexes.
    public void drop(List<Keyspace> spaces) {
        List<Keyspace> large = Lists.filter(spaces, space -> sizeBytes(space) >= NOTABLE_BYTES);
        write(
                batch -> {
                    for (Keyspace space : spaces) {
                        EntryRange whole = space.whole();
                        batch.deleteRange(database.markers, whole.low(), whole.high());
                        batch.deleteRange(whole.low(), whole.high());
                    }
                });
        pressure.addAndGet(RANGE_WEIGHT * spaces.size());
        if (!large.isEmpty()) {
            // No marker may outlive the files, so another thread's flush under way is not enough.
            flushAll();
            large.forEach(space -> database.runBlocking(rocks -> reclaim(rocks, space.whole())));
        }
    }

    private void reclaim(RocksDB rocks, EntryRange dropped) throws RocksDBException {
        rocks.deleteFilesInRanges(database.entries, List.of(dropped.low(), dropped.high()), false);
        rocks.compactRange(dropped.low(), dropped.high());
    }

    /// About what an index takes, on disk and in the memtable.
    public long sizeBytes(Keyspace space) {
        return database.call(
                rocks -> {
                    try (Slice low = new Slice(space.whole().low());
                            Slice high = new Slice(space.whole().high())) {
                        return rocks.getApproximateSizes(
                                        List.of(new Range(low, high)),
                                        SizeApproximationFlag.INCLUDE_FILES,
                                        SizeApproximationFlag.INCLUDE_MEMTABLES)[0];
                    }
                });
    }

    /// Every keyspace that has an entry or a marker.
    public Set<Keyspace> keyspaces() {
        Set<Keyspace> found = new HashSet<>();
        database.runBlocking(
                _ -> {
                    listKeyspaces(database.entries, found);
                    listKeyspaces(database.markers, found);
                });
        return found;
    }

    private void listKeyspaces(ColumnFamilyHandle family, Set<Keyspace> found)
            throws RocksDBException {
        List<Keyspace> next = new ArrayList<>();
        byte[] from = {};
        do {
            next.clear();
            database.scan(
                    family,
                    new EntryRange(from, END, false),
                    false,
                    first -> !next.add(Keyspace.of(first.key())));
            found.addAll(next);
            from = next.isEmpty() ? END : next.getFirst().whole().high();
        } while (!next.isEmpty());
    }

    /// Whether a crash now would cost many entries, or readers must step over many deletions.
    public boolean isWorthFlushing() {
        return pressure.get() >= FLUSH_ENTRIES;
    }

    /// Makes all writes so far durable.
    public void flush() {
        if (written) {
            flushAll();
        }
    }

    private void flushAll() {
        written = false;
        pressure.set(0);
        database.runBlocking(
                rocks ->
                        rocks.flush(
                                database.options.flush,
                                List.of(database.entries, database.markers)));
    }

    /// Call it now and then, from one thread.
    public void scheduleCompactions(long spareBytes) {
        long now = System.nanoTime();
        compactions.adjust(
                spareBytes,
                Duration.ofNanos(now - openedNanos),
                Duration.ofNanos(now - writtenNanos));
    }

    private interface Changes {
        void addTo(WriteBatch batch) throws RocksDBException;
    }

    private void write(Changes changes) {
        database.runBlocking(
                rocks -> {
                    try (WriteBatch batch = new WriteBatch()) {
                        changes.addTo(batch);
                        rocks.write(database.options.write, batch);
                    }
                });
        discardIterators();
        written = true;
        writtenNanos = System.nanoTime();
    }

    /// RocksDB flushes as it closes.
    @Override
    public void close() {
        database.close();
    }
}
