package io.coppice.cluster.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Chooses the datanodes of each group, the leader first, keeping replicas where they are if it can.
final class ReplicaAssigner {
    private final List<Integer> datanodes;
    private final int size;
    private final List<List<Integer>> groups = new ArrayList<>();
    private final Map<Integer, Integer> leaderByGroup = new HashMap<>();

    /// @param current may name nodes that are no longer among `datanodes`, and fewer groups than `count`
    ReplicaAssigner(List<Integer> datanodes, int replicas, List<List<Integer>> current, int count) {
        this.datanodes = datanodes;
        size = Math.min(replicas, datanodes.size());
        for (int group = 0; group < count; group++) {
            List<Integer> nodes = group < current.size() ? current.get(group) : List.of();
            groups.add(
                    new ArrayList<>(
                            nodes.stream().filter(datanodes::contains).limit(size).toList()));
            if (!nodes.isEmpty() && datanodes.contains(nodes.getFirst())) {
                leaderByGroup.put(group, nodes.getFirst());
            }
        }
    }

    /// @param even whether to move replicas until no node has two more than another
    List<List<Integer>> arrange(boolean even) {
        for (int group = 0; group < groups.size(); group++) {
            if (!leaderByGroup.containsKey(group)) {
                chooseLeader(group, even);
            }
        }
        for (int group = 0; even && group < groups.size(); group++) {
            int leads = leads(requireNonNull(leaderByGroup.get(group)));
            if (datanodes.stream().anyMatch(node -> leads(node) < leads - 1)) {
                chooseLeader(group, true);
            }
        }
        for (List<Integer> nodes : groups) {
            while (nodes.size() < size) {
                nodes.add(emptiestOutside(nodes).orElseThrow());
            }
        }
        boolean moved = even;
        while (moved) {
            moved = groups.stream().anyMatch(this::moveFollower);
        }
        return groups;
    }

    /// @param mayDisplace whether a node from outside may take the place of one that could stay
    private void chooseLeader(int group, boolean mayDisplace) {
        List<Integer> nodes = groups.get(group);
        Comparator<Integer> leastBusy =
                Comparator.comparingInt(this::leads)
                        .thenComparing(node -> !nodes.contains(node))
                        .thenComparingLong(this::holds);
        Integer leader =
                (mayDisplace || nodes.size() < size ? datanodes : nodes)
                        .stream().min(leastBusy).orElseThrow();
        if (!nodes.remove(/* element */ leader) && nodes.size() == size) {
            nodes.removeLast();
        }
        nodes.addFirst(leader);
        leaderByGroup.put(group, leader);
    }

    private boolean moveFollower(List<Integer> nodes) {
        Optional<Integer> emptiest = emptiestOutside(nodes);
        for (int place = 1; emptiest.isPresent() && place < nodes.size(); place++) {
            if (holds(nodes.get(place)) > holds(emptiest.get()) + 1) {
                nodes.set(place, emptiest.get());
                return true;
            }
        }
        return false;
    }

    private Optional<Integer> emptiestOutside(List<Integer> nodes) {
        return datanodes.stream()
                .filter(node -> !nodes.contains(node))
                .min(Comparator.comparingLong(this::holds));
    }

    private int leads(int node) {
        return Collections.frequency(leaderByGroup.values(), node);
    }

    private long holds(int node) {
        return groups.stream().filter(nodes -> nodes.contains(node)).count();
    }
}
