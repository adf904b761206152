package io.coppice.coordinator.txn;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.lock.LockWaits;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The table and advisory locks held on one coordinator. Requests are served in order, so a stream of
/// readers cannot starve DDL.
final class LockTable {
    private static final int CLOCK_SLOTS = 1024;

    enum Answer {
        GRANTED,
        GRANTED_AFTER_WAITING,
        REFUSED
    }

    private static final class Queue {
        final List<LockGrant> held = new ArrayList<>(4);
        final Map<LockGrant, CompletableFuture<Boolean>> waiting = new LinkedHashMap<>();

        /// A session that holds the lock already goes ahead of those who wait, as they may wait for it.
        List<Long> blockersOf(LockGrant wanted) {
            if (waiting.isEmpty() && !Lists.any(held, wanted::conflictsWith)) {
                return List.of();
            }
            Stream<LockGrant> ahead =
                    held.stream().anyMatch(grant -> grant.session() == wanted.session())
                            ? Stream.empty()
                            : waiting.keySet().stream().takeWhile(grant -> !grant.equals(wanted));
            return Stream.concat(held.stream(), ahead)
                    .filter(wanted::conflictsWith)
                    .map(LockGrant::session)
                    .toList();
        }

        /// Fails if a holder in the way already waits here for this session.
        void requireNoDeadlock(LockGrant wanted) {
            for (LockGrant other : waiting.keySet()) {
                if (holdsAgainst(other.session(), wanted)
                        && holdsAgainst(wanted.session(), other)) {
                    throw LockWaits.deadlock(
                            List.of(wanted.session(), other.session(), wanted.session()));
                }
            }
        }

        private boolean holdsAgainst(long session, LockGrant wanted) {
            return Lists.any(
                    held, grant -> grant.session() == session && wanted.conflictsWith(grant));
        }
    }

    /// A request in a queue.
    private final class Request implements LockWaits.Obstacle {
        private final Queue queue;
        private final LockGrant grant;

        Request(Queue queue, LockGrant grant) {
            this.queue = queue;
            this.grant = grant;
        }

        @Override
        public Collection<Long> sessions() {
            synchronized (LockTable.this) {
                return queue.waiting.containsKey(grant) ? queue.blockersOf(grant) : List.of();
            }
        }

        @Override
        public boolean isQueue() {
            synchronized (LockTable.this) {
                return queue.waiting.containsKey(grant)
                        && !Lists.any(queue.held, grant::conflictsWith);
            }
        }

        @Override
        public void overtake() {
            synchronized (LockTable.this) {
                if (isQueue()) {
                    adopt(grant);
                }
            }
        }
    }

    private final LockWaits waits;
    private final Map<LockGrant.Key, Queue> queues = new HashMap<>();

    /// Counts the releases of strong locks, after each of which a definition may have changed.
    private final AtomicLong clock = new AtomicLong();

    private final AtomicLongArray releasedAt = new AtomicLongArray(CLOCK_SLOTS);

    LockTable(LockWaits waits) {
        this.waits = waits;
    }

    /// @param waiter null not to wait
    Answer acquire(LockGrant grant, LockWaits.@Nullable Waiter waiter) {
        CompletableFuture<Boolean> granted;
        Queue queue;
        synchronized (this) {
            queue = queues.computeIfAbsent(grant.key(), _ -> new Queue());
            if (!grant.isLocal() && queue.held.contains(grant)) {
                return Answer.GRANTED_AFTER_WAITING; // It was adopted, or its answer was lost.
            }
            if (queue.blockersOf(grant).isEmpty()) {
                queue.held.add(grant);
                return Answer.GRANTED;
            }
            if (waiter == null) {
                return Answer.REFUSED;
            }
            queue.requireNoDeadlock(grant);
            granted = queue.waiting.computeIfAbsent(grant, _ -> new CompletableFuture<>());
        }
        try {
            waits.await(waiter, new Request(queue, grant), granted);
            return granted.join() ? Answer.GRANTED_AFTER_WAITING : Answer.REFUSED;
        } catch (RuntimeException | Error e) {
            release(grant);
            throw e;
        }
    }

    /// Records a lock that all other coordinators have granted.
    synchronized void adopt(LockGrant grant) {
        Queue queue = queues.computeIfAbsent(grant.key(), _ -> new Queue());
        if (!queue.held.contains(grant)) {
            queue.held.add(grant);
            Optional.ofNullable(queue.waiting.remove(grant))
                    .ifPresent(waiting -> waiting.complete(true));
        }
    }

    /// Says that strong locks may have come and gone without this table's knowing.
    void noteUnknownChanges() {
        long now = clock.incrementAndGet();
        for (int slot = 0; slot < CLOCK_SLOTS; slot++) {
            releasedAt.set(slot, now);
        }
    }

    /// Gives up a lock, or the wait for it.
    synchronized void release(LockGrant grant) {
        Queue queue = queues.get(grant.key());
        if (queue == null) {
            return;
        }
        if (queue.held.remove(grant) && !grant.isLocal()) {
            releasedAt.set(slot(grant.key()), clock.incrementAndGet());
        }
        if (!queue.waiting.isEmpty()) {
            Optional.ofNullable(queue.waiting.remove(grant))
                    .ifPresent(abandoned -> abandoned.complete(false));
            for (LockGrant next : List.copyOf(queue.waiting.keySet())) {
                if (queue.blockersOf(next).isEmpty()) {
                    queue.held.add(next);
                    requireNonNull(queue.waiting.remove(next)).complete(true);
                }
            }
        }
        if (queue.held.isEmpty() && queue.waiting.isEmpty()) {
            queues.remove(grant.key());
        }
    }

    long clock() {
        return clock.get();
    }

    boolean mayHaveChangedSince(LockGrant.Key key, long time) {
        return releasedAt.get(slot(key)) > time;
    }

    private static int slot(LockGrant.Key key) {
        return Math.floorMod(Long.hashCode(key.value()), CLOCK_SLOTS);
    }

    synchronized List<LockGrant> grants() {
        return queues.values().stream()
                .flatMap(
                        queue ->
                                Stream.concat(queue.held.stream(), queue.waiting.keySet().stream()))
                .toList();
    }

    /// The locks of each session, but for those on names and for moves.
    synchronized Map<Long, List<HeldLock>> bySession() {
        Map<Long, List<HeldLock>> locks = new HashMap<>();
        for (LockGrant grant : grants()) {
            LockGrant.Key key = grant.key();
            if (key.space() == LockGrant.Space.OBJECT
                    || key.space() == LockGrant.Space.ADVISORY
                    || key.space() == LockGrant.Space.ADVISORY_PAIR) {
                boolean granted = !requireNonNull(queues.get(key)).waiting.containsKey(grant);
                locks.computeIfAbsent(grant.session(), _ -> new ArrayList<>())
                        .add(
                                new HeldLock(
                                        HeldLock.Kind.valueOf(key.space().name()),
                                        key.value(),
                                        grant.mode(),
                                        granted));
            }
        }
        return locks;
    }
}
