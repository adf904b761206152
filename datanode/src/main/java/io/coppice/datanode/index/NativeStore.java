package io.coppice.datanode.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;

/// An open RocksDB. Using a closed one would crash the JVM, so all use goes through [#call].
final class NativeStore implements AutoCloseable {
    interface Work<T extends @Nullable Object> {
        T run(RocksDB rocks) throws RocksDBException;
    }

    interface Action {
        void run(RocksDB rocks) throws RocksDBException;
    }

    interface Visitor {
        /// @param entry is valid, and at the next entry
        /// @return whether to go on
        boolean visit(RocksIterator entry);
    }

    private static final Executor PLATFORM_THREADS =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform().daemon().name("index-store-", 1).factory());

    final StoreOptions options;
    final ColumnFamilyHandle entries;
    final ColumnFamilyHandle markers;
    final IdleIterators forKeys;
    final IdleIterators forRanges;

    private final Path folder;
    private final RocksDB rocks;
    private final ReentrantReadWriteLock use = new ReentrantReadWriteLock();
    private volatile boolean closed;

    /// @throws DamagedStore if what the folder holds cannot be opened
    NativeStore(Path folder) throws IOException {
        this.folder = folder;
        options = StoreOptions.shared();
        List<ColumnFamilyDescriptor> families =
                List.of(
                        new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, options.entries),
                        new ColumnFamilyDescriptor("markers".getBytes(UTF_8), options.markers));
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        try {
            rocks = RocksDB.open(options.database, folder.toString(), families, handles);
        } catch (RocksDBException e) {
            throw new DamagedStore(e);
        }
        entries = handles.get(0);
        markers = handles.get(1);
        forKeys = new IdleIterators(options.shortKeyRead);
        forRanges = new IdleIterators(options.shortRangeRead);
    }

    boolean isOpen() {
        return !closed;
    }

    /// For work that takes microseconds.
    ///
    /// @throws DamagedStore also if it has been closed
    <T extends @Nullable Object> T call(Work<T> work) {
        use.readLock().lock();
        try {
            if (closed) {
                throw new DamagedStore("the store has been closed");
            }
            return work.run(rocks);
        } catch (RocksDBException e) {
            throw translate(e);
        } finally {
            use.readLock().unlock();
        }
    }

    /// For work that may block. In native code, a virtual thread would keep its carrier from all others.
    void runBlocking(Action action) {
        Runnable work =
                () ->
                        call(
                                open -> {
                                    action.run(open);
                                    return true;
                                });
        if (!Thread.currentThread().isVirtual()) {
            work.run();
            return;
        }
        try {
            CompletableFuture.runAsync(work, PLATFORM_THREADS).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /// Visits the keys of a range in order. Call it inside [#call].
    void scan(ColumnFamilyHandle family, EntryRange range, boolean backward, Visitor visitor)
            throws RocksDBException {
        if (range.isEmpty()) {
            return;
        }
        try (Slice low = new Slice(range.low());
                Slice high = new Slice(range.high());
                ReadOptions bounded =
                        new ReadOptions()
                                .setTotalOrderSeek(true)
                                .setIterateLowerBound(low)
                                .setIterateUpperBound(high);
                RocksIterator iterator = rocks.newIterator(family, bounded)) {
            if (backward) {
                iterator.seekToLast();
            } else {
                iterator.seekToFirst();
            }
            while (iterator.isValid() && visitor.visit(iterator)) {
                if (backward) {
                    iterator.prev();
                } else {
                    iterator.next();
                }
            }
            iterator.status();
        }
    }

    /// Call it inside [#call].
    void discardIterators() {
        forKeys.discard();
        forRanges.discard();
    }

    private RuntimeException translate(RocksDBException e) {
        Status status = e.getStatus();
        if (status != null && status.getCode() == Status.Code.Corruption) {
            return new DamagedStore(e);
        }
        return status != null && status.getSubCode() == Status.SubCode.NoSpace
                ? SqlError.of(SqlState.DISK_FULL, "the disk of index store %s is full", folder)
                : SqlError.of(
                        SqlState.IO_ERROR,
                        "index store %s has failed: %s",
                        folder,
                        String.valueOf(e.getMessage()));
    }

    /// Waits for the calls under way.
    @Override
    public void close() {
        use.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                discardIterators();
                entries.close();
                markers.close();
                rocks.close();
            }
        } finally {
            use.writeLock().unlock();
        }
    }
}
