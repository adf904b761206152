package io.coppice.datanode.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;

/// Iterators that are kept for the next short read, since making one costs as much as its seek. Use it only
/// inside [NativeStore#call].
///
/// An iterator sees the store as it was when it was made, and holds on to the files of that time.
final class IdleIterators {
    private record Kept(RocksIterator iterator, long generation) {}

    private final ReadOptions options;
    private final Deque<Kept> idle = new ConcurrentLinkedDeque<>();
    private final AtomicLong generation = new AtomicLong();

    /// @param options with a limit on the removed entries that one step may pass, as there is no upper bound
    IdleIterators(ReadOptions options) {
        this.options = options;
    }

    /// The first entries of a range, or null if too many removed ones are in the way.
    ///
    /// @param values whether to give their values in their place
    @Nullable List<byte[]> read(RocksDB rocks, EntryRange range, int limit, boolean values)
            throws RocksDBException {
        Kept kept = take(rocks);
        try {
            List<byte[]> entries = read(kept.iterator(), range, limit, values);
            idle.push(kept);
            return entries;
        } catch (RocksDBException e) {
            kept.iterator().close();
            if (e.getStatus() != null && e.getStatus().getCode() == Status.Code.Incomplete) {
                return null;
            }
            throw e;
        }
    }

    private static List<byte[]> read(
            RocksIterator iterator, EntryRange range, int limit, boolean values)
            throws RocksDBException {
        List<byte[]> entries = new ArrayList<>();
        for (iterator.seek(range.low()); iterator.isValid(); iterator.next()) {
            byte[] entry = iterator.key();
            if (Arrays.compareUnsigned(entry, range.high()) >= 0) {
                return entries;
            }
            entries.add(values ? iterator.value() : entry);
            if (entries.size() == limit) {
                return entries;
            }
        }
        iterator.status();
        return entries;
    }

    private Kept take(RocksDB rocks) {
        long current = generation.get();
        for (Kept kept = idle.poll(); kept != null; kept = idle.poll()) {
            if (kept.generation() >= current) {
                return kept;
            }
            kept.iterator().close();
        }
        return new Kept(rocks.newIterator(options), current);
    }

    /// No read that starts after this uses an iterator that was made before.
    void discard() {
        generation.incrementAndGet();
        for (Kept kept = idle.poll(); kept != null; kept = idle.poll()) {
            kept.iterator().close();
        }
    }
}
