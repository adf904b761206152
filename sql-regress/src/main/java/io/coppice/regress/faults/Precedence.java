package io.coppice.regress.faults;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Which events must come before which.
final class Precedence {
    /// The reason of an edge that stands only for the passing of time.
    static final String TIME = "time";

    record Edge(int from, int to, String reason) {}

    private final Map<Integer, List<Edge>> outgoing = new HashMap<>();

    void add(int from, int to, String reason) {
        outgoing.computeIfAbsent(from, _ -> new ArrayList<>()).add(new Edge(from, to, reason));
    }

    /// Takes away events that nothing precedes. Each that is left has a predecessor that is left, so
    /// walking backwards from any of them must go round.
    Optional<List<Edge>> findCycle() {
        Map<Integer, Set<Edge>> incoming = new HashMap<>();
        outgoing.values().forEach(edges -> edges.forEach(edge -> noteIncoming(edge, incoming)));
        Deque<Integer> free =
                outgoing.keySet().stream()
                        .filter(event -> !incoming.containsKey(event))
                        .collect(Collectors.toCollection(ArrayDeque::new));
        while (!free.isEmpty()) {
            for (Edge edge : outgoing.getOrDefault(free.remove(), List.of())) {
                Set<Edge> rest = incoming.get(edge.to());
                if (rest != null && rest.remove(edge) && rest.isEmpty()) {
                    incoming.remove(edge.to());
                    free.add(edge.to());
                }
            }
        }
        return incoming.keySet().stream()
                .min(Comparator.naturalOrder())
                .map(start -> walkBack(start, incoming));
    }

    private static void noteIncoming(Edge edge, Map<Integer, Set<Edge>> incoming) {
        incoming.computeIfAbsent(edge.to(), _ -> new HashSet<>()).add(edge);
    }

    private static List<Edge> walkBack(int start, Map<Integer, Set<Edge>> incoming) {
        List<Edge> path = new ArrayList<>();
        Map<Integer, Integer> placeByEvent = new HashMap<>();
        int event = start;
        while (placeByEvent.putIfAbsent(event, path.size()) == null) {
            path.add(requireNonNull(incoming.get(event)).iterator().next());
            event = path.getLast().from();
        }
        return path.subList(requireNonNull(placeByEvent.get(event)), path.size()).reversed();
    }
}
