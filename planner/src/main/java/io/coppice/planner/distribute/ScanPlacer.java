package io.coppice.planner.distribute;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.InvertedLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Plans the reading of a table: which shards, which partitions, and through which index.
final class ScanPlacer {
    private final Catalog catalog;
    private final Estimator estimator;
    private final PlanOptions options;
    private final Map<Long, Set<Long>> partitionsRead = new LinkedHashMap<>();
    private final Map<Long, Integer> wideScans = new HashMap<>();

    ScanPlacer(Catalog catalog, Estimator estimator, PlanOptions options) {
        this.catalog = catalog;
        this.estimator = estimator;
        this.options = options;
    }

    /// How many scans of the table so far have no condition that names one shard.
    int wideScansOf(Table table) {
        return wideScans.getOrDefault(table.oid(), 0);
    }

    /// The partitioned tables read so far.
    List<Long> parents() {
        return List.copyOf(partitionsRead.keySet());
    }

    /// The partitions that hold rows, of those read so far through a table.
    Set<Long> partitionsReadThrough(Table table) {
        return partitionsRead.getOrDefault(table.oid(), Set.of());
    }

    /// What it takes to look up one outer row's keys in a table, and to do without.
    ///
    /// @param rows those that the index finds
    /// @param storedRows those in the shards and partitions that the filter leaves
    /// @param rowsReadOtherwise fewer, if the filter alone would go through an index
    record LookupWork(
            Placement placement,
            double ranges,
            double rows,
            double storedRows,
            double rowsReadOtherwise) {}

    /// Null unless each partition has an index for the side's probes.
    @Nullable LookupWork lookupWork(LookupSide side) {
        ScanRel scan = side.scan();
        if (scan.table.partitioning() == null && scan.table.indexes().isEmpty()) {
            return null;
        }
        List<RexNode> terms = TimeBounds.withImplied(side.terms());
        List<PartitionPruner.Part> parts =
                PartitionPruner.partsToRead(catalog, scan, terms, estimator.values());
        double ranges = 0;
        double rows = 0;
        for (PartitionPruner.Part part : parts) {
            IndexChoice.Access access =
                    new IndexChoice(estimator, scan, part.table(), side.correlatedTerms())
                            .forOuterKeys();
            if (access == null) {
                return null;
            }
            ranges += access.ranges().size();
            rows = Math.max(rows, access.rows());
        }
        if (parts.isEmpty()) {
            return null;
        }
        Placement placement = placement(scan, terms);
        double stored = estimator.of(scan).rows() * shareRead(scan.table, parts.size(), placement);
        double byFilter =
                new IndexChoice(estimator, scan, parts.getFirst().table(), terms)
                        .costInRowsScanned();
        return new LookupWork(placement, ranges, rows, stored, Math.min(stored, byFilter));
    }

    private static double shareRead(Table table, int parts, Placement placement) {
        Partitioning partitioning = table.partitioning();
        double ofPartitions =
                partitioning == null
                        ? 1
                        : Math.min(1, (double) parts / partitioning.partitions().size());
        return placement instanceof Placement.Shards shards && shards.single()
                ? ofPartitions / shards.layout().groups().size()
                : ofPartitions;
    }

    /// @param written under a lookup join, some of these read its outer keys
    PlacedNode place(ScanRel scan, List<RexNode> written) {

        List<RexNode> own = Lists.filter(written, RexTrees::isExecutable);
        List<RexNode> terms = TimeBounds.withImplied(own);
        Placement placement = placement(scan, terms);
        List<PartitionPruner.Part> read =
                PartitionPruner.partsToRead(catalog, scan, terms, estimator.values());
        if (scan.table.partitioning() != null) {
            partitionsRead
                    .computeIfAbsent(scan.table.oid(), _ -> new LinkedHashSet<>())
                    .addAll(Lists.map(read, part -> part.table().oid()));
        }
        List<PlanNode> parts =
                Lists.map(
                        read,
                        part -> {
                            List<RexNode> filter =
                                    Lists.concat(RexTrees.conjuncts(part.guard()), terms);
                            IndexChoice choice =
                                    new IndexChoice(estimator, scan, part.table(), terms);
                            IndexLookup lookup =
                                    own.size() == written.size()
                                            ? choice.forFilter()
                                            : new IndexChoice(
                                                            estimator, scan, part.table(), written)
                                                    .forLookupJoin();
                            InvertedLookup inverted =
                                    lookup == null ? InvertedChoice.of(choice) : null;
                            return read(scan, part.table(), filter, lookup, inverted);
                        });
        return new PlacedNode(
                parts.size() == 1
                        ? parts.getFirst()
                        : parts.isEmpty()
                                ? new PlanNode.ValueRows(List.of(), Rels.types(scan))
                                : new PlanNode.Append(parts, Rels.types(scan)),
                placement);
    }

    /// A scan whose tasks each give their rows in this order, if an index finds the first `rows` of them cheaply.
    @Nullable PlacedNode placeInOrder(
            ScanRel scan, List<RexNode> terms, List<SortKey> order, double rows) {
        IndexLookup lookup =
                scan.table.partitioning() == null
                        ? new IndexChoice(estimator, scan, scan.table, terms).forOrder(order, rows)
                        : null;
        return lookup == null
                ? null
                : new PlacedNode(
                        read(scan, scan.table, terms, lookup, null), placement(scan, terms));
    }

    /// A partition has its parent's columns under ids of its own. The table's oid is no stored column, but a constant.
    private static PlanNode read(
            ScanRel scan,
            Table table,
            List<RexNode> terms,
            @Nullable IndexLookup lookup,
            @Nullable InvertedLookup inverted) {
        List<StoredColumn> stored = new ArrayList<>();
        List<Expr> columns =
                Lists.map(
                        scan.columns,
                        column -> {
                            if (column.equals(ScanRel.TABLE_OID)) {
                                return new Expr.Constant(column.type(), table.oid());
                            }
                            stored.add(column.id() < 0 ? column : storedIn(table, column));
                            return new Expr.Column(stored.size() - 1, column.type());
                        });
        int unstored = columns.size() - stored.size();
        Function<Expr.Column, Expr> renumbered =
                column ->
                        column.index() < columns.size()
                                ? columns.get(column.index())
                                : new Expr.Column(column.index() - unstored, column.type());
        UnaryOperator<Expr> overStored = expression -> expression.mapColumns(renumbered);
        IndexLookup index =
                lookup == null
                        ? null
                        : new IndexLookup(
                                lookup.indexId(),
                                lookup.name(),
                                lookup.ranges(),
                                overStored.apply(lookup.condition()),
                                lookup.order());
        PlanNode node =
                new PlanNode.Scan(
                        table.ref(),
                        scan.alias,
                        stored,
                        overStored.apply(EngineExpressions.lower(Rex.and(terms))),
                        Lists.range(0, stored.size()),
                        index,
                        inverted == null
                                ? null
                                : new InvertedLookup(
                                        inverted.searches(),
                                        overStored.apply(inverted.condition())));
        return stored.size() == columns.size() ? node : new PlanNode.Project(node, columns);
    }

    private static StoredColumn storedIn(Table table, StoredColumn column) {
        return table.findColumn(column.name()).orElseThrow().stored();
    }

    private Placement placement(ScanRel scan, List<RexNode> terms) {
        return switch (scan.table.distribution()) {
            case Distribution.Undistributed(int group) -> Placement.Shards.group(group);
            case Distribution.Reference _ -> new Placement.Everywhere(true);
            case Distribution.Hashed hashed -> {
                ShardLayout layout = ShardLayout.of(scan.table, hashed);
                int key = scan.indexOf(hashed.columnId());
                ImmutableBitSet keys = key < 0 ? ImmutableBitSet.of() : ImmutableBitSet.of(key);
                Placement.Shards pruned =
                        key < 0 ? Placement.Shards.all(layout, keys) : prune(layout, key, terms);
                if (!pruned.single()) {
                    wideScans.merge(scan.table.oid(), 1, Integer::sum);
                }
                yield options.shardPruning() ? pruned : Placement.Shards.all(layout, keys);
            }
        };
    }

    private static Placement.Shards prune(ShardLayout layout, int key, List<RexNode> terms) {
        Expr condition = EngineExpressions.lower(onKey(layout, key, Rex.and(terms)));
        for (Expr term : condition.conjuncts()) {
            if (term instanceof Expr.Compare(var operator, var column, var value)
                    && operator == Comparison.EQUAL) {
                return Placement.Shards.holding(
                        layout, ImmutableBitSet.of(key), column.type(), value);
            }
        }
        return new Placement.Shards(
                layout, ImmutableBitSet.of(key), condition, layout.groups().size() == 1);
    }

    /// What a condition implies for the key alone, as column 0.
    private static RexNode onKey(ShardLayout layout, int key, RexNode condition) {
        List<RexNode> operands = RexTrees.operands(condition);
        if (condition.isA(SqlKind.AND) || condition.isA(SqlKind.OR)) {
            List<RexNode> parts = Lists.map(operands, operand -> onKey(layout, key, operand));
            return condition.isA(SqlKind.AND)
                    ? Rex.and(parts)
                    : parts.contains(Rex.TRUE) ? Rex.TRUE : Rex.or(parts);
        }
        if (!RelProperties.isRestriction(condition)
                || layout.columnBehind(operands.getFirst()) != key) {
            return Rex.TRUE;
        }
        return RexTrees.withOperands(
                condition,
                Lists.concat(
                        List.of(
                                Rex.column(
                                        0, Rex.type(RexTrees.withoutRelabel(operands.getFirst())))),
                        operands.subList(1, operands.size())));
    }
}
