package io.coppice.cluster.lock;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.transport.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// The sessions that wait for a lock on this node.
///
/// One that has waited for a second gathers every node's waits. If they form a cycle, the newest
/// session in it gives up, so all who look choose the same victim.
public final class LockWaits {
    private static final Duration DEADLOCK_CHECK_AFTER = Duration.ofSeconds(1);

    /// @param timeoutMillis zero to wait for ever
    public record Waiter(long session, long timeoutMillis, Cancellation cancellation) {
        /// @throws SqlError 55P03 if it has waited long enough
        public void failIfOver(Duration waited) {
            if (timeoutMillis != 0 && waited.toMillis() >= timeoutMillis) {
                throw SqlError.of(
                        SqlState.LOCK_NOT_AVAILABLE, "canceling statement due to lock timeout");
            }
        }
    }

    /// @param ticket tells this wait from a later one between the same sessions
    record Edge(long waiter, long holder, long ticket) {}

    record ListWaits() implements Request<WaitList> {}

    record WaitList(List<Edge> edges) {}

    private record Wait(long session, Supplier<Collection<Long>> holders) {}

    private final ClusterClient cluster;
    private final AtomicLong tickets = new AtomicLong();
    private final Map<Long, Wait> waits = new ConcurrentHashMap<>();

    public LockWaits(ClusterClient cluster) {
        this.cluster = cluster;
        cluster.transport().handle(ListWaits.class, _ -> list());
    }

    /// Waits until `released` completes.
    ///
    /// @param holders gives the sessions that are in the way now
    /// @throws SqlError 55P03 on a timeout, 40P01 on a deadlock, or the reason for a cancellation
    public void await(
            Waiter waiter, Supplier<Collection<Long>> holders, CompletableFuture<?> released) {
        await(waiter, holders, released, () -> {});
    }

    /// @param eachSecond throws if the wait could never end
    public void await(
            Waiter waiter,
            Supplier<Collection<Long>> holders,
            CompletableFuture<?> released,
            Runnable eachSecond) {
        long ticket = tickets.incrementAndGet();
        waits.put(ticket, new Wait(waiter.session(), holders));
        try {
            long left = waiter.timeoutMillis() == 0 ? Long.MAX_VALUE : waiter.timeoutMillis();
            while (true) {
                long step = Math.min(left, DEADLOCK_CHECK_AFTER.toMillis());
                if (waiter.cancellation()
                        .await(
                                released.thenApply(_ -> true)
                                        .completeOnTimeout(false, step, TimeUnit.MILLISECONDS))) {
                    return;
                }
                left -= step;
                waiter.failIfOver(Duration.ofMillis(waiter.timeoutMillis() - left));
                eachSecond.run();
                failIfVictim(waiter.session());
            }
        } finally {
            waits.remove(ticket);
        }
    }

    private WaitList list() {
        List<Edge> edges = new ArrayList<>();
        waits.forEach(
                (ticket, wait) -> {
                    Collection<Long> holders = wait.holders().get();
                    holders.forEach(holder -> edges.add(new Edge(wait.session(), holder, ticket)));
                });
        return new WaitList(edges);
    }

    /// The nodes answer at different moments, so a cycle counts only if it is seen twice.
    private void failIfVictim(long session) {
        List<Edge> cycle = cycleLedBy(session, gather());
        if (!cycle.isEmpty() && gather().containsAll(cycle)) {
            throw SqlError.of(SqlState.DEADLOCK_DETECTED, "deadlock detected")
                    .detail(
                            "%s",
                            cycle.stream()
                                    .map(LockWaits::describe)
                                    .collect(Collectors.joining("\n")));
        }
    }

    private static String describe(Edge edge) {
        return "Session " + edge.waiter() + " waits for session " + edge.holder() + ".";
    }

    /// Who waits for whom now, on all nodes.
    public Map<Long, Set<Long>> holdersByWaiter() {
        return gather().stream()
                .collect(
                        Collectors.groupingBy(
                                Edge::waiter,
                                Collectors.mapping(Edge::holder, Collectors.toSet())));
    }

    private Set<Edge> gather() {
        Set<Edge> edges = new HashSet<>();
        for (Topology.Node node : cluster.topology().presentNodes()) {
            try {
                edges.addAll(cluster.transport().call(node.address(), new ListWaits()).edges());
            } catch (SqlError _) {
                // A node that is away is asked again in a second.
            }
        }
        return edges;
    }

    /// A cycle through `session` and older sessions only, or nothing.
    static List<Edge> cycleLedBy(long session, Collection<Edge> edges) {
        Map<Long, List<Edge>> byWaiter =
                edges.stream()
                        .filter(edge -> edge.holder() <= session)
                        .collect(Collectors.groupingBy(Edge::waiter));
        Map<Long, Edge> reachedBy = new HashMap<>();
        Deque<Long> frontier = new ArrayDeque<>(List.of(session));
        while (!frontier.isEmpty() && !reachedBy.containsKey(session)) {
            for (Edge edge : byWaiter.getOrDefault(frontier.remove(), List.of())) {
                if (reachedBy.putIfAbsent(edge.holder(), edge) == null) {
                    frontier.add(edge.holder());
                }
            }
        }
        List<Edge> cycle = new ArrayList<>();
        for (Edge edge = reachedBy.get(session);
                edge != null;
                edge = edge.waiter() == session ? null : reachedBy.get(edge.waiter())) {
            cycle.addFirst(edge);
        }
        return cycle;
    }
}
