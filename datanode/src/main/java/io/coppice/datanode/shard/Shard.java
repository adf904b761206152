package io.coppice.datanode.shard;

import io.coppice.datanode.rows.ReplicaKey;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.ShardIndexes;
import io.coppice.datanode.rows.TableLayout;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One shard's committed rows, and the transactions that are writing to it.
public final class Shard {

    private final ReplicaKey key;
    private final long oldestSnapshot;
    private final RowStore rows;
    private final ReentrantLock mutex = new ReentrantLock();
    private final List<ShardWrites> writers = new CopyOnWriteArrayList<>();
    private final RowQueues queues = new RowQueues();
    private final AtomicLong nextRowId = new AtomicLong(1);
    private final AtomicLong commits = new AtomicLong();
    private volatile TableLayout layout;
    private volatile long newestCommit;
    private volatile long newestDeparture;
    private volatile boolean untidy = true;
    private volatile boolean moved;
    private volatile long lastCommitNanos = System.nanoTime();

    /// @param oldestSnapshot when it replaced another shard of its table, or else zero
    public Shard(ReplicaKey key, TableLayout layout, long oldestSnapshot) {
        this.key = key;
        rows = new RowStore(key);
        this.layout = layout;
        this.oldestSnapshot = oldestSnapshot;
    }

    public long id() {
        return key.shard();
    }

    public ReplicaKey key() {
        return key;
    }

    public long oldestSnapshot() {
        return oldestSnapshot;
    }

    /// Change them only inside [#exclusively].
    public RowStore rows() {
        return rows;
    }

    /// The committed definition. It changes before any row that needs the change arrives.
    public TableLayout layout() {
        return layout;
    }

    void setLayout(TableLayout next) {
        layout = next;
        untidy = true;
    }

    public List<ShardWrites> writers() {
        return writers;
    }

    /// How many commits have changed rows here since this object was made.
    public long commits() {
        return commits.get();
    }

    public boolean isIdleFor(Duration time) {
        return System.nanoTime() - lastCommitNanos > time.toNanos();
    }

    public long newestCommit() {
        return newestCommit;
    }

    /// No later commit has moved a row from here to another shard or partition.
    public long newestDeparture() {
        return newestDeparture;
    }

    /// Call it before the commit shows.
    public void noteDeparture(long timestamp) {
        newestDeparture = Math.max(newestDeparture, timestamp);
    }

    public RowQueues queues() {
        return queues;
    }

    /// Whether it has changed since upkeep last found nothing to do.
    public boolean isUntidy() {
        return untidy;
    }

    public void setUntidy(boolean value) {
        untidy = value;
    }

    /// The first of `count` consecutive row ids.
    public long takeIds(int count) {
        return nextRowId.getAndAdd(count);
    }

    /// Every prepare and commit logs it, so a new leader gives again only the ids of lost rows.
    public long nextRowId() {
        return nextRowId.get();
    }

    public void skipIdsBelow(long id) {
        nextRowId.accumulateAndGet(id, Math::max);
    }

    /// Whether it has gone to another group. Statements that were planned before may still read it.
    public boolean hasMoved() {
        return moved;
    }

    void noteMoved() {
        moved = true;
    }

    /// Runs `work` while no row or lock of this shard can change. It must not wait for a transaction.
    public <T extends @Nullable Object> T exclusively(Supplier<T> work) {
        mutex.lock();
        try {
            return work.get();
        } finally {
            mutex.unlock();
        }
    }

    public void change(Runnable work) {
        mutex.lock();
        try {
            work.run();
        } finally {
            mutex.unlock();
        }
    }

    /// Adds or removes committed rows.
    public void commit(long timestamp, Consumer<RowStore> work) {
        change(
                () -> {
                    work.accept(rows);
                    commits.incrementAndGet();
                    lastCommitNanos = System.nanoTime();
                    newestCommit = Math.max(newestCommit, timestamp);
                    untidy = true;
                });
    }

    /// Drops all of a buffer's indexes, since some may belong to a definition that is gone.
    ///
    /// @param store its own rows, or a writer's
    /// @param unwanted the indexes and projections whose stored parts go too
    void forgetIndexes(RowStore store, List<Long> unwanted) {
        change(
                () -> {
                    if (!store.isClosed()) {
                        store.current().buffer().forgetIndexes();
                        store.current()
                                .runs()
                                .forEach(run -> unwanted.forEach(run.file().projections()::drop));
                    }
                });
        try (RowSet set = unwanted.isEmpty() ? null : store.tryAcquire()) {
            if (set != null && !set.runs().isEmpty()) {
                ShardIndexes.of(key, set.runs().getFirst()).drop(unwanted);
            }
        }
        untidy = true;
    }

    void close() {
        change(rows::close);
    }
}
