package io.coppice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WriteRel;
import io.coppice.planner.estimate.ParameterValues;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Finds the partitions that a statement's writes can reach, so that the others need not be locked or settled.
final class WrittenPartitions {
    private final Catalog catalog;
    private final ParameterValues values;
    private final ScanPlacer scans;
    private final Map<Long, Set<Long>> reached = new HashMap<>();
    private final Set<Long> whollyReached = new HashSet<>();

    WrittenPartitions(Catalog catalog, ParameterValues values, ScanPlacer scans) {
        this.catalog = catalog;
        this.values = values;
        this.scans = scans;
    }

    /// As `DistributedPlan.writtenPartitions`.
    Map<Long, List<Long>> byTable() {
        Map<Long, List<Long>> known = new HashMap<>();
        reached.forEach((table, partitions) -> known.put(table, List.copyOf(partitions)));
        known.keySet().removeAll(whollyReached);
        return known;
    }

    /// Call once the write's input is placed.
    void note(WriteRel write, WriteAction action) {
        Table table = write.table;
        if (table.partitioning() == null) {
            return;
        }
        List<Integer> assigned =
                switch (action) {
                    case WriteAction.Insert(_, var clause, _) ->
                            clause == null || clause.update() == null
                                    ? List.of()
                                    : clause.update().assigned();
                    case WriteAction.Update update -> update.assigned();
                    case WriteAction.Delete _, WriteAction.LockRows _ -> List.of();
                };
        Set<Long> partitions =
                action instanceof WriteAction.Insert ? takingRows(write, table) : read(table);
        boolean spansShards = action instanceof WriteAction.Insert insert && insert.spansShards();
        if (spansShards || movesRows(table, partitions, assigned)) {
            whollyReached.add(table.oid());
        }
        reached.computeIfAbsent(table.oid(), _ -> new LinkedHashSet<>()).addAll(partitions);
    }

    /// Call once the rows to be locked are placed.
    void noteLock(Table table) {
        if (table.partitioning() != null) {
            reached.computeIfAbsent(table.oid(), _ -> new LinkedHashSet<>()).addAll(read(table));
        }
    }

    /// Each after those above it.
    private Set<Long> read(Table table) {
        Set<Long> partitions = new LinkedHashSet<>();
        for (long leaf : scans.partitionsReadThrough(table)) {
            Deque<Long> path = new ArrayDeque<>();
            for (long oid = leaf;
                    oid != table.oid();
                    oid = requireNonNull(catalog.table(oid).parent())) {
                path.addFirst(oid);
            }
            partitions.addAll(path);
        }
        return partitions;
    }

    private boolean movesRows(Table table, Set<Long> partitions, List<Integer> assigned) {
        List<String> names = Lists.map(assigned, id -> table.column(id).name());
        for (Table level : Lists.append(Lists.map(partitions, catalog::table), table)) {
            Partitioning partitioning = level.partitioning();
            if (partitioning != null
                    && Lists.any(
                            partitioning.inputIds(),
                            id -> names.contains(level.column(id).name()))) {
                return true;
            }
        }
        return false;
    }

    private Set<Long> takingRows(WriteRel insert, Table level) {
        Set<Long> partitions = new LinkedHashSet<>();
        Partitioning partitioning = level.partitioning();
        if (partitioning != null) {
            for (Partitioning.Partition partition :
                    PartitionSearch.of(level, onKey(insert, level, partitioning), values)) {
                partitions.add(partition.table());
                partitions.addAll(takingRows(insert, catalog.table(partition.table())));
            }
        }
        return partitions;
    }

    /// A condition that the first part of each new row's key meets, as column 0.
    private RexNode onKey(WriteRel insert, Table level, Partitioning partitioning) {
        Table table = insert.table;
        IntFunction<RexNode> column =
                id ->
                        Rels.column(
                                insert.input(),
                                table.positionOf(
                                        table.findColumn(level.column(id).name())
                                                .orElseThrow()
                                                .id()));
        RexNode key = EngineExpressions.lift(partitioning.keys(level).getFirst().bound(), column);
        List<RexNode> keys = valuesOf(insert.input(), key);
        return keys == null || keys.isEmpty() || !keys.stream().allMatch(values::mayAskAbout)
                ? Rex.TRUE
                : Rex.in(Rex.column(0, Rex.type(key)), keys);
    }

    /// The values that an expression takes over the rows of `rel`, if the statement lists them.
    private static @Nullable List<RexNode> valuesOf(RelNode rel, RexNode value) {
        if (!RexTrees.readsColumns(value)) {
            return List.of(Simplifier.simplify(value));
        }
        return switch (rel) {
            case CheckRel _, WindowRel _
                    when RexTrees.columns(value).length() <= Rels.width(rel.getInput(0)) ->
                    valuesOf(rel.getInput(0), value);
            case LogicalProject project ->
                    valuesOf(project.getInput(), RexTrees.substitute(value, project.getProjects()));
            case RowsRel rows ->
                    rows.rows.stream()
                            .map(row -> Simplifier.simplify(RexTrees.substitute(value, row)))
                            .toList();
            default -> null;
        };
    }
}
