package io.coppice.coordinator.manage;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Chooses the next shard to move. Each colocation is spread by itself, since a query reads all its
/// shards at once, and over nodes rather than groups, since a node may lead several.
record ShardBalancer(Topology topology, Catalog catalog) {
    /// The shards at one index of a colocation's tables, and where they should go.
    record Step(long shard, int target) {}

    /// None once no node leads two shards of a colocation more than another does.
    Optional<Step> next() {
        Map<Long, Table> samples = new TreeMap<>();
        for (Table table : catalog.all(Table.class)) {
            if (table.distribution() instanceof Distribution.Hashed hashed) {
                samples.putIfAbsent(hashed.colocation(), table);
            }
        }
        List<Integer> everything =
                samples.values().stream()
                        .flatMap(table -> table.distribution().groups().stream())
                        .toList();
        return samples.values().stream()
                .flatMap(table -> next(table, everything).stream())
                .findFirst();
    }

    private Optional<Step> next(Table table, List<Integer> everything) {
        List<Integer> places = table.distribution().groups();
        Comparator<Integer> byLoad =
                Comparator.<Integer>comparingLong(group -> onNodeOf(group, places))
                        .thenComparingInt(group -> Collections.frequency(places, group))
                        .thenComparingLong(group -> onNodeOf(group, everything));
        int fullest = Collections.max(places, byLoad);
        int emptiest = Collections.min(catalog.servingGroups(), byLoad);
        return onNodeOf(fullest, places) > onNodeOf(emptiest, places) + 1
                ? Optional.of(new Step(table.shardIds().get(places.lastIndexOf(fullest)), emptiest))
                : Optional.empty();
    }

    /// How many of `places` are groups that the same node should lead.
    private long onNodeOf(int group, List<Integer> places) {
        return places.stream().filter(other -> leaderOf(other) == leaderOf(group)).count();
    }

    private int leaderOf(int group) {
        return topology.findGroup(group).orElseThrow().nodes().getFirst();
    }
}
