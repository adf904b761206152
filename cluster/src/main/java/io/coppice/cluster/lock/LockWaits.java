package io.coppice.cluster.lock;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.transport.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/// The sessions that wait for a lock on this node.
///
/// One that has waited for a while gathers every node's waits, and acts if the [WaitGraph] chooses it.
public final class LockWaits {
    private static final long CHECK_INTERVAL_MILLIS = 1000;

    /// @param lockMillis zero to wait for ever
    /// @param deadlockMillis after how long a waiter may be the victim of a deadlock
    public record Timeouts(long lockMillis, long deadlockMillis) {
        public static final Timeouts NONE = of(0);

        public static Timeouts of(long lockMillis) {
            return new Timeouts(lockMillis, CHECK_INTERVAL_MILLIS);
        }
    }

    public record Waiter(long session, Timeouts timeouts, Cancellation cancellation) {
        public Waiter(long session, long lockMillis, Cancellation cancellation) {
            this(session, Timeouts.of(lockMillis), cancellation);
        }

        /// @throws SqlError 55P03 if it has waited long enough
        public void failIfOver(Duration waited) {
            if (timeouts.lockMillis() != 0 && waited.toMillis() >= timeouts.lockMillis()) {
                throw SqlError.of(
                        SqlState.LOCK_NOT_AVAILABLE, "canceling statement due to lock timeout");
            }
        }
    }

    /// What keeps a session waiting.
    public interface Obstacle {
        /// The sessions that are in the way now.
        Collection<Long> sessions();

        /// Whether all of them only stand ahead in a queue.
        default boolean isQueue() {
            return false;
        }

        /// Grants the lock ahead of that queue.
        default void overtake() {}
    }

    record ListWaits() implements Request<WaitList> {}

    record WaitList(List<WaitGraph.Edge> edges) {}

    private final ClusterClient cluster;
    private final AtomicLong tickets = new AtomicLong();
    private final Map<WaitGraph.Wait, Obstacle> waits = new ConcurrentHashMap<>();

    public LockWaits(ClusterClient cluster) {
        this.cluster = cluster;
        cluster.transport().handle(ListWaits.class, _ -> list());
    }

    /// Waits until `released` completes.
    ///
    /// @throws SqlError 55P03 on a timeout, 40P01 on a deadlock, or the reason for a cancellation
    public void await(Waiter waiter, Obstacle obstacle, CompletableFuture<?> released) {
        await(waiter, obstacle, released, () -> {});
    }

    /// @param eachSecond throws if the wait could never end
    public void await(
            Waiter waiter, Obstacle obstacle, CompletableFuture<?> released, Runnable eachSecond) {
        long now = System.currentTimeMillis();
        Timeouts timeouts = waiter.timeouts();
        WaitGraph.Wait wait =
                new WaitGraph.Wait(
                        waiter.session(),
                        tickets.incrementAndGet(),
                        now,
                        now + timeouts.deadlockMillis());
        waits.put(wait, obstacle);
        try {
            long waited = 0;
            while (true) {
                long step = nextStep(timeouts, waited);
                if (waiter.cancellation().await(released, Duration.ofMillis(step))) {
                    return;
                }
                waited += step;
                waiter.failIfOver(Duration.ofMillis(waited));
                eachSecond.run();
                if (obstacle.isQueue() && gather().shouldOvertake(wait)) {
                    obstacle.overtake();
                } else if (waited >= timeouts.deadlockMillis()) {
                    failIfVictim(wait);
                }
            }
        } finally {
            waits.remove(wait);
        }
    }

    private static long nextStep(Timeouts timeouts, long waited) {
        return LongStream.of(timeouts.lockMillis(), timeouts.deadlockMillis())
                .map(limit -> limit - waited)
                .filter(left -> left > 0)
                .reduce(CHECK_INTERVAL_MILLIS, Math::min);
    }

    private WaitList list() {
        List<WaitGraph.Edge> edges = new ArrayList<>();
        waits.forEach(
                (wait, obstacle) -> {
                    boolean queued = obstacle.isQueue();
                    obstacle.sessions()
                            .forEach(holder -> edges.add(new WaitGraph.Edge(wait, holder, queued)));
                });
        return new WaitList(edges);
    }

    /// The nodes answer at different moments, so a cycle counts only if it is seen twice.
    private void failIfVictim(WaitGraph.Wait wait) {
        List<WaitGraph.Edge> cycle = gather().cycleEndedBy(wait);
        if (!cycle.isEmpty() && gather().edges().containsAll(cycle)) {
            throw deadlock(
                    Lists.append(
                            Lists.map(cycle, edge -> edge.waiter().session()), wait.session()));
        }
    }

    /// @param sessions each waits for the next, and the last is the first again
    public static SqlError deadlock(List<Long> sessions) {
        List<String> lines =
                Lists.generate(
                        sessions.size() - 1,
                        i ->
                                "Session %d waits for session %d."
                                        .formatted(sessions.get(i), sessions.get(i + 1)));
        return SqlError.of(SqlState.DEADLOCK_DETECTED, "deadlock detected")
                .detail("%s", String.join("\n", lines));
    }

    /// Who waits for whom now, on all nodes.
    public Map<Long, Set<Long>> holdersByWaiter() {
        return gather().holdersByWaiter();
    }

    private WaitGraph gather() {
        Set<WaitGraph.Edge> edges = new HashSet<>();
        for (Topology.Node node : cluster.topology().presentNodes()) {
            try {
                edges.addAll(cluster.transport().call(node.address(), new ListWaits()).edges());
            } catch (SqlError _) {
                // A node that is away is asked again in a second.
            }
        }
        return new WaitGraph(edges);
    }
}
