package io.coppice.cluster.catalog;

import io.coppice.cluster.client.CatalogMessages.Moment;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/// Keeps a snapshot from having a transaction's rows without its definitions.
///
/// The rows count from the commit timestamp, but the catalog has the definitions only once the commit is decided. So the
/// catalog's leader gives no snapshot between the two. The rest of a commit, which may take long, holds up nobody.
final class SnapshotBarrier {
    /// Neither side waits for the other without end, since a validation may wait for a commit that has no timestamp yet.
    private static final Duration PATIENCE = Duration.ofMillis(100);

    private final Supplier<List<CommitParticipants>> prepared;

    /// The prepared transactions that hold no snapshots back, and the term in which that is known. Any other may have
    /// taken its timestamp from an earlier leader.
    private final Map<TransactionId, Long> passable = new ConcurrentHashMap<>();

    private int waiting;

    SnapshotBarrier(Supplier<List<CommitParticipants>> prepared) {
        this.prepared = prepared;
    }

    /// Call before the prepare is logged.
    void notePreparing(TransactionId transaction, long term) {
        passable.values().removeIf(known -> known < term);
        passable.put(transaction, term);
    }

    /// Those that wait go first, so that a stream of DDL cannot starve them.
    synchronized void closeFor(TransactionId transaction) {
        await(() -> waiting == 0);
        passable.remove(transaction);
    }

    /// Call once it is decided, or its prepare has failed.
    synchronized void noteEnded(TransactionId transaction) {
        passable.remove(transaction);
        notifyAll();
    }

    boolean isOpen(long term) {
        return !Lists.any(
                prepared.get(), each -> passable.getOrDefault(each.transaction(), -1L) != term);
    }

    /// Takes a timestamp once the barrier is open, or has stayed closed for a while.
    Moment pass(long term, Supplier<Moment> timestamp) {
        synchronized (this) {
            waiting++;
            await(() -> isOpen(term));
        }
        try {
            return timestamp.get();
        } finally {
            leave();
        }
    }

    private synchronized void leave() {
        if (--waiting == 0) {
            notifyAll();
        }
    }

    private synchronized void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
