package io.coppice.datanode.rows;

import io.coppice.cluster.client.DiskReserve;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.consensus.Durable;
import io.coppice.datanode.index.DamagedStore;
import io.coppice.datanode.index.IndexStore;
import io.coppice.datanode.index.Keyspace;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A datanode's index store, and the thread that cleans up after its segments. Any thread may call it.
public final class NodeIndexes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeIndexes.class);

    /// It bounds what is built again after a crash.
    private static final Duration FLUSH_INTERVAL = Duration.ofMinutes(1);

    private final Path folder;
    private final DiskReserve disk;
    private final Map<ReplicaKey, ShardIndexes> shards = new ConcurrentHashMap<>();
    private final Set<ShardIndexes> untidy = ConcurrentHashMap.newKeySet();
    private final Queue<Runnable> deletions = new ConcurrentLinkedQueue<>();
    private final AtomicLong replacements = new AtomicLong();
    private final KeyCache keyCache = new KeyCache(Runtime.getRuntime().maxMemory() / 32);
    private final PeriodicTask cleaner;

    private volatile IndexStore store;
    private volatile boolean stopped;
    private boolean closed;
    private long flushedNanos = System.nanoTime();
    private boolean orphansSought;

    public NodeIndexes(Path folder, DiskReserve disk) throws IOException {
        this.folder = folder;
        this.disk = disk;
        IndexStore opened;
        try {
            opened = new IndexStore(folder);
        } catch (DamagedStore e) {
            LOG.warn(
                    "The index store in {} cannot be opened, so its indexes are built again: {}",
                    folder,
                    e.getMessage());
            opened = empty(folder);
        }
        store = opened;
        cleaner = PeriodicTask.onOwnThread(Duration.ofMillis(250), "index-cleaner", this::round);
    }

    private static IndexStore empty(Path folder) throws IOException {
        Durable.deleteTree(folder);
        try {
            return new IndexStore(folder);
        } catch (DamagedStore e) {
            throw new IOException(
                    "cannot create an index store in " + folder + ": " + e.getMessage(), e);
        }
    }

    public DiskReserve disk() {
        return disk;
    }

    KeyCache keyCache() {
        return keyCache;
    }

    synchronized IndexStore store() {
        if (closed) {
            throw SqlError.of(SqlState.ADMIN_SHUTDOWN, "this node is shutting down");
        }
        if (!store.isOpen()) {
            try {
                store = empty(folder);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return store;
    }

    /// Gives a damaged store up. One bad block stops RocksDB's compactions, so none of it can stay.
    ///
    /// @param index where the damage was met, if that is known
    /// @return what to tell an operator, unless the store was given up already
    synchronized Optional<String> replace(
            IndexStore damaged, @Nullable IndexLayout index, DamagedStore cause) {
        if (!damaged.isOpen()) {
            return Optional.empty();
        }
        String what = index == null ? "an index" : "index \"" + index.index().name() + "\"";
        String message =
                what + " in " + folder + " is damaged, and is built again: " + cause.getMessage();
        LOG.warn(message);
        damaged.close();
        replacements.incrementAndGet();
        return Optional.of(message);
    }

    /// How often all indexes have been lost since the node started.
    public long replacements() {
        return replacements.get();
    }

    ShardIndexes register(ReplicaKey shard, SegmentFile file) {
        return shards.compute(
                shard,
                (_, known) -> {
                    ShardIndexes indexes = known != null ? known : new ShardIndexes(this, shard);
                    indexes.register(file);
                    return indexes;
                });
    }

    /// Those of a shard, if it has segments.
    public Optional<ShardIndexes> find(ReplicaKey shard) {
        return Optional.ofNullable(shards.get(shard));
    }

    void cleanSoon(ShardIndexes shard) {
        untidy.add(shard);
    }

    void inBackground(Runnable deletion) {
        deletions.add(deletion);
        if (stopped) {
            runDeletions();
        }
    }

    private void round() {
        try {
            cleanAll();
            if (System.nanoTime() - flushedNanos > FLUSH_INTERVAL.toNanos()) {
                seekOrphans();
                flush();
            } else if (store.isWorthFlushing()) {
                flush();
            }
            store().discardIterators();
            store().scheduleCompactions(disk.spareBytes());
        } catch (DamagedStore e) {
            replace(store, null, e);
        }
        keyCache.maintain();
    }

    private void flush() {
        flushedNanos = System.nanoTime();
        store().flush();
    }

    /// Shards take turns, a page at a time, for about as long as the pause between two rounds.
    private void cleanAll() {
        long deadline = System.nanoTime() + Duration.ofMillis(250).toNanos();
        do {
            runDeletions();
            for (ShardIndexes shard : List.copyOf(untidy)) {
                untidy.remove(shard);
                if (!stopped && shard.equals(shards.get(shard.shard()))) {
                    clean(shard);
                }
            }
        } while (Lists.any(untidy, ShardIndexes::isSweeping) && System.nanoTime() - deadline < 0);
    }

    private void clean(ShardIndexes shard) {
        if (shard.clean()) {
            untidy.add(shard);
        } else {
            shards.computeIfPresent(shard.shard(), (_, known) -> known.isEmpty() ? null : known);
        }
    }

    private void runDeletions() {
        for (Runnable deletion = deletions.poll(); deletion != null; deletion = deletions.poll()) {
            deletion.run();
        }
    }

    /// A crash may have come between the end of a shard or an index and the removal of its entries.
    private void seekOrphans() {
        if (!orphansSought) {
            for (Keyspace space : store().keyspaces()) {
                ReplicaKey key = new ReplicaKey(space.group(), space.shard());
                ShardIndexes shard = shards.computeIfAbsent(key, _ -> new ShardIndexes(this, key));
                shard.notice(space.index());
                untidy.add(shard);
            }
            orphansSought = true;
        }
    }

    /// Call it before the node lets go of its segments, which keep their entries for the next start.
    public void stopCleaning() {
        stopped = true;
        cleaner.close();
        runDeletions();
    }

    @Override
    public void close() {
        stopCleaning();
        synchronized (this) {
            closed = true;
            store.close();
        }
    }
}
