package io.coppice.datanode.segment;

import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionarySeries;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// The shared dictionaries that scans have decoded, within a budget. Scans of one segment use one copy.
final class DictionaryCache {
    static final DictionaryCache SHARED = new DictionaryCache();

    private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 10;

    /// One that was used this lately is still being scanned, and dropping it would free nothing.
    private static final long IN_USE_NANOS = 100_000_000;

    private record Key(SegmentColumn column, int firstChunk) {}

    private static final class Entry {
        final ReentrantLock lock = new ReentrantLock();
        final DictionarySeries series = new DictionarySeries(true);
        final StoredStrings.Appender strings = new StoredStrings.Appender();

        /// How many chunks have been decoded; guarded by the lock, as the strings are.
        int chunks;

        /// These two are guarded by the cache.
        long bytes;

        long lastUse;
    }

    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long totalBytes;

    private DictionaryCache() {}

    /// The dictionary as far as a chunk has it, or null if there is no room to decode that.
    ///
    /// @param mayDecode false to take only what is there
    @Nullable Dictionary upTo(
            SegmentColumn column,
            Mapping mapping,
            int chunk,
            boolean mayDecode,
            ReadBuffers scratch) {
        Block.Shared block = (Block.Shared) column.block(mapping, chunk);
        Key key = new Key(column, block.firstChunk());
        boolean decodes = mayDecode && makeRoom();
        Entry entry = use(key, decodes);
        if (entry == null) {
            return null;
        }
        entry.lock.lock();
        try {
            if (decodes && key.firstChunk() + entry.chunks <= chunk) {
                column.hasDecodedDictionary = true;
                for (; key.firstChunk() + entry.chunks <= chunk; entry.chunks++) {
                    entry.strings.append(
                            ((Block.Shared) column.block(mapping, key.firstChunk() + entry.chunks))
                                    .entries(),
                            scratch);
                }
                if (endsAt(column, mapping, chunk, key)) {
                    entry.strings.trim();
                }
                weigh(key, entry, entry.strings.retainedBytes());
            }
            return key.firstChunk() + entry.chunks <= chunk
                    ? null
                    : new Dictionary(
                            entry.strings.strings(),
                            block.base() + block.entries().count(),
                            entry.series);
        } finally {
            entry.lock.unlock();
        }
    }

    private static boolean endsAt(SegmentColumn column, Mapping mapping, int chunk, Key key) {
        return chunk + 1 == column.chunkCount()
                || !(column.block(mapping, chunk + 1) instanceof Block.Shared next
                        && next.firstChunk() == key.firstChunk());
    }

    private synchronized @Nullable Entry use(Key key, boolean create) {
        Entry entry = create ? entries.computeIfAbsent(key, _ -> new Entry()) : entries.get(key);
        if (entry != null) {
            entry.lastUse = System.nanoTime();
        }
        return entry;
    }

    private synchronized void weigh(Key key, Entry entry, long bytes) {
        if (entry.equals(entries.get(key))) {
            totalBytes += bytes - entry.bytes;
            entry.bytes = bytes;
        }
    }

    private synchronized boolean makeRoom() {
        for (Iterator<Entry> oldest = entries.values().iterator();
                totalBytes >= BUDGET_BYTES && oldest.hasNext(); ) {
            Entry entry = oldest.next();
            if (System.nanoTime() - entry.lastUse < IN_USE_NANOS) {
                break;
            }
            totalBytes -= entry.bytes;
            oldest.remove();
        }
        return totalBytes < BUDGET_BYTES;
    }

    /// Frees what belongs to a column whose segment is gone.
    synchronized void forget(SegmentColumn column) {
        for (Iterator<Map.Entry<Key, Entry>> all = entries.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<Key, Entry> next = all.next();
            if (next.getKey().column().equals(column)) {
                totalBytes -= next.getValue().bytes;
                all.remove();
            }
        }
    }
}
