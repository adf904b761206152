package io.coppice.planner.explain;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The lines under an analyzed plan that say how much of the data was read.
final class ScanTotals {
    private final ExplainedStatement subject;

    /// The shard indexes queried, by table; a partition counts as the table at its root.
    private final Map<Table, Set<Integer>> shards = new HashMap<>();

    private final Set<Long> partitions = new HashSet<>();

    private ScanTotals(ExplainedStatement subject) {
        this.subject = subject;
    }

    static List<ExplainNode.Property> of(ExplainedStatement subject, boolean timing) {
        ScanTotals totals = new ScanTotals(subject);
        for (Fragment fragment : subject.fragments().values()) {
            ExplainedStatement.scansOf(fragment).forEach(scan -> totals.count(scan, fragment));
        }
        QueryProfile.ScanProfile all = subject.profile().scans();
        List<ExplainNode.Property> lines = new ArrayList<>();
        lines.add(new ExplainNode.Property("Total Shards", totals.shardCounts()));
        lines.add(new ExplainNode.Property("Total Partitions", totals.partitionCounts()));
        lines.add(
                new ExplainNode.Property(
                        "Total Segments",
                        CounterLine.of("total", all.segments()).and("read", all.segmentsRead())));
        lines.add(
                new ExplainNode.Property(
                        "Total Chunks",
                        CounterLine.ofChunks(all)
                                .ofWhich("min/max", all.skippedByMinMax())
                                .ofWhich("bloom", all.skippedByBloom())
                                .ofWhich("top-k", all.skippedByTopK())
                                .ofWhich("join", all.skippedByJoin())
                                .ofWhich("limit", all.skippedByLimit())));
        lines.add(
                new ExplainNode.Property(
                        "Total Rows",
                        CounterLine.of("scanned", all.scannedRows())
                                .and("matched", all.matchedRows())
                                .and("buffered", all.bufferedRows())));
        if (timing) {
            lines.add(
                    new ExplainNode.Property("Pruning Time", Duration.ofNanos(all.pruningNanos())));
        }
        return lines;
    }

    private void count(PlanNode.Scan scan, Fragment fragment) {
        Table table = catalog().table(scan.table().id());
        Table root = table;
        while (root.parent() != null) {
            root = catalog().table(root.parent());
        }
        Set<Integer> queried = shards.computeIfAbsent(root, _ -> new HashSet<>());
        if (subject.bindings().bind(scan.filter()).isNeverTrue()) {
            return;
        }
        queried.addAll(table.shardIds().size() == 1 ? List.of(0) : subject.shardsOf(fragment));
        if (table.parent() != null) {
            partitions.add(table.oid());
        }
    }

    private CounterLine shardCounts() {
        return CounterLine.of(
                        "total",
                        shards.keySet().stream().mapToLong(table -> table.shardIds().size()).sum())
                .and("queried", shards.values().stream().mapToLong(Set::size).sum());
    }

    private CounterLine partitionCounts() {
        long total =
                shards.keySet().stream()
                        .flatMap(table -> catalog().withPartitions(table).stream())
                        .filter(table -> table.parent() != null && table.partitioning() == null)
                        .count();
        return CounterLine.of("total", total).and("queried", partitions.size());
    }

    private Catalog catalog() {
        return subject.context().catalog();
    }
}
