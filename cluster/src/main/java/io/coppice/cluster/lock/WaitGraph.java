package io.coppice.cluster.lock;

import io.coppice.engine.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Who waits for whom on all nodes. Whoever looks at it finds the same way out of a cycle, whatever the
/// clocks that stamped its edges.
record WaitGraph(Collection<WaitGraph.Edge> edges) {
    /// One wait of a session. Times are in milliseconds.
    ///
    /// @param ticket tells it from a later one between the same sessions
    /// @param due when it first looks for a deadlock
    record Wait(long session, long ticket, long since, long due) {
        private static final Comparator<Wait> BY_DUE =
                Comparator.comparingLong(Wait::due).thenComparingLong(Wait::session);
        private static final Comparator<Wait> BY_START =
                Comparator.comparingLong(Wait::since).thenComparingLong(Wait::session);
    }

    /// @param queued whether only a queue holds up the waiter, and no lock that is held
    record Edge(Wait waiter, long holder, boolean queued) {}

    /// A cycle in which a wait is the victim, or nothing. As in PostgreSQL, that is the first wait to
    /// become due once the cycle has closed.
    List<Edge> cycleEndedBy(Wait victim) {
        if (cycleThrough(victim, edge -> !edge.queued()).isEmpty()) {
            return List.of();
        }
        long[] closings =
                edges.stream()
                        .mapToLong(edge -> edge.waiter().since())
                        .filter(since -> since >= victim.since() && since <= victim.due())
                        .distinct()
                        .sorted()
                        .toArray();
        for (long closed : closings) {
            List<Edge> cycle = cycleThrough(victim, edge -> yieldsTo(victim, closed, edge));
            if (Lists.any(cycle, edge -> edge.waiter().since() == closed)) {
                return cycle;
            }
        }
        return List.of();
    }

    private static boolean yieldsTo(Wait victim, long closed, Edge edge) {
        Wait other = edge.waiter();
        return !edge.queued()
                && other.since() <= closed
                && (other.due() < closed || Wait.BY_DUE.compare(victim, other) <= 0);
    }

    /// Whether a wait is the oldest in some cycle that could end it by going ahead of its queue.
    boolean shouldOvertake(Wait wait) {
        Predicate<Edge> stays =
                edge -> !edge.queued() || Wait.BY_START.compare(wait, edge.waiter()) <= 0;
        List<Edge> cycle = cycleThrough(wait, stays);
        return !cycle.isEmpty() && cycle.getFirst().queued();
    }

    private List<Edge> cycleThrough(Wait wait, Predicate<Edge> usable) {
        long session = wait.session();
        Predicate<Edge> mayBeInCycle =
                edge -> edge.waiter().session() != session || edge.waiter().equals(wait);
        Map<Long, List<Edge>> byWaiter =
                edges.stream()
                        .filter(mayBeInCycle)
                        .filter(usable)
                        .collect(Collectors.groupingBy(edge -> edge.waiter().session()));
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
                edge = edge.waiter().equals(wait) ? null : reachedBy.get(edge.waiter().session())) {
            cycle.addFirst(edge);
        }
        return cycle;
    }

    Map<Long, Set<Long>> holdersByWaiter() {
        return edges.stream()
                .collect(
                        Collectors.groupingBy(
                                edge -> edge.waiter().session(),
                                Collectors.mapping(Edge::holder, Collectors.toSet())));
    }
}
