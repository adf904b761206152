package io.coppice.planner.estimate;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RollupRel;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WorkTableRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Estimates the nodes of one statement from its tables' statistics. It is the statement's Calcite metadata: rules
/// ask it through the node's cluster, and Hep makes it forget what it knew when a node changes.
public final class Estimator extends RelMetadataQuery {
    /// What the step of a recursion is taken to read.
    public static final double ROWS_PER_ROUND = 10;

    private static final double UNKNOWN_ROWS = 1000;
    private static final double UNKNOWN_DISTINCT = 200;
    private static final double ROWS_PER_SET = 100;
    private static final double RECURSION_STEPS = 10;

    private final Function<Table, TableStatistics> statistics;
    private final ParameterValues values;
    private final IdentityHashMap<Table, TableStatistics> consulted = new IdentityHashMap<>();
    private final Map<RelNode, Estimate> known = new HashMap<>();

    private Estimator(Function<Table, TableStatistics> statistics, ParameterValues values) {
        this.statistics = statistics;
        this.values = values;
    }

    /// Becomes the metadata of the nodes of `cluster`.
    public static Estimator install(
            RelOptCluster cluster,
            Function<Table, TableStatistics> statistics,
            ParameterValues values) {
        Estimator estimator = new Estimator(statistics, values);
        cluster.setMetadataQuerySupplier(() -> estimator);
        cluster.invalidateMetadataQuery();
        return estimator;
    }

    /// The one that is installed for a node.
    public static Estimator in(RelNode rel) {
        return (Estimator) rel.getCluster().getMetadataQuery();
    }

    @Override
    public Double getRowCount(RelNode rel) {
        return of(rel).rows();
    }

    @Override
    public Double getSelectivity(RelNode rel, @Nullable RexNode condition) {
        return condition == null
                ? 1
                : rowsPassing(rel, RexTrees.conjuncts(condition)) / of(rel).rows();
    }

    @Override
    public Double getDistinctRowCount(
            RelNode rel, ImmutableBitSet columns, @Nullable RexNode condition) {
        return combinations(condition == null ? rel : Rels.filter(rel, condition), columns);
    }

    @Override
    public Double getAverageRowSize(RelNode rel) {
        return of(rel).bytes() / of(rel).rows();
    }

    /// Forgets more than it is asked to, and says that it knew nothing. Otherwise Hep looks for the node's
    /// parents, and fails if it has just removed that node from its graph.
    @Override
    public boolean clearCache(RelNode rel) {
        if (known.containsKey(rel)) {
            known.clear();
        }
        map.clear();
        return false;
    }

    /// The statistics that the estimates so far rest on.
    public Map<Table, TableStatistics> consulted() {
        return Collections.unmodifiableMap(consulted);
    }

    public ParameterValues values() {
        return values;
    }

    public Estimate of(RelNode rel) {
        Estimate estimate = known.get(rel);
        if (estimate == null) {
            estimate = derive(rel);
            known.put(rel, estimate);
        }
        return estimate;
    }

    /// How many rows of `rel` pass `terms`.
    public double rowsPassing(RelNode rel, List<RexNode> terms) {
        return filtered(rel, terms).rows();
    }

    private Estimate filtered(RelNode rel, List<RexNode> terms) {
        Estimate input = of(rel);
        return Selectivity.filter(
                input,
                rel.stripped() instanceof ScanRel scan
                        ? new FilterValues(values, scan, input).into(terms)
                        : terms);
    }

    /// How many stored rows are read to compute `rel`.
    public double rowsScanned(RelNode rel) {
        List<RelNode> inputs = rel.stripped().getInputs();
        return inputs.isEmpty()
                ? of(rel).rows()
                : inputs.stream().mapToDouble(this::rowsScanned).sum();
    }

    private Estimate derive(RelNode rel) {
        return switch (rel) {
            case HepRelVertex vertex -> of(vertex.getCurrentRel());
            case ScanRel scan -> scan(scan);
            case RollupRel rollup -> padded(of(rollup.groups()), rel);
            case RowsRel rows -> padded(new Estimate(rows.rows.size(), List.of(), true), rel);
            case SharedRel reading -> of(reading.query.body());
            case LogicalFilter filter ->
                    filtered(filter.getInput(), RexTrees.conjuncts(filter.getCondition()));
            case LogicalProject project ->
                    of(project.getInput())
                            .withColumns(
                                    Lists.map(project.getProjects(), of(project.getInput())::of));
            case JoinRel join -> padded(join(join), rel);
            case AggregateRel aggregate -> padded(groups(aggregate), rel);
            case SortRel sort
                    when RexTrees.constant(values.withLiterals(sort.count))
                            instanceof Expr.Constant(_, Long count) ->
                    of(sort.input())
                            .withRows(Math.min(count.doubleValue(), of(sort.input()).rows()));
            case SortRel _, CheckRel _, WindowRel _, LockRel _ -> padded(of(rel.getInput(0)), rel);
            case UnnestRel unnest -> {
                double rows = of(unnest.input()).rows() * setSize(unnest.calls.getFirst());
                yield padded(of(unnest.input()).withRows(rows), rel);
            }
            case UnionRel _ -> union(Lists.map(rel.getInputs(), this::of));
            case RecursionRel _ -> {
                double rows =
                        of(rel.getInput(0)).rows() + RECURSION_STEPS * of(rel.getInput(1)).rows();
                yield padded(new Estimate(rows, List.of(), false), rel);
            }
            case WriteRel write -> {
                Estimate input = of(write.input());
                List<Integer> passed = Lists.filter(write.outputs, column -> column >= 0);
                yield padded(input.withColumns(Lists.map(passed, input.columns()::get)), rel);
            }
            default ->
                    padded(
                            new Estimate(
                                    rel instanceof WorkTableRel ? ROWS_PER_ROUND : UNKNOWN_ROWS,
                                    List.of(),
                                    false),
                            rel);
        };
    }

    /// Adds the last columns of `rel`, of which nothing is known.
    private static Estimate padded(Estimate first, RelNode rel) {
        List<SqlType> types = Rels.types(rel);
        return first.withColumns(
                Lists.concat(
                        first.columns(),
                        Lists.map(
                                types.subList(first.columns().size(), types.size()),
                                type -> ColumnEstimate.unknown(type, first.rows(), first.rows()))));
    }

    /// The inputs are taken to draw their values from one domain, as the facts of several sales channels do.
    private static Estimate union(List<Estimate> inputs) {
        double rows = inputs.stream().mapToDouble(Estimate::rows).sum();
        return new Estimate(
                rows,
                Lists.generate(
                        inputs.getFirst().columns().size(),
                        column ->
                                ColumnEstimate.merged(
                                        Lists.map(inputs, input -> input.columns().get(column)))),
                inputs.stream().allMatch(Estimate::replicated));
    }

    private static double setSize(RexNode call) {
        List<RexNode> bounds = RexTrees.operands(call);
        return requireNonNull(RexTrees.function(call)).name().equals("generate_series")
                        && bounds.size() == 2
                        && RexTrees.constant(bounds.get(0)) instanceof Expr.Constant(_, Long first)
                        && RexTrees.constant(bounds.get(1)) instanceof Expr.Constant(_, Long last)
                ? last.doubleValue() - first.doubleValue() + 1
                : ROWS_PER_SET;
    }

    private Estimate scan(ScanRel scan) {
        TableStatistics gathered = consulted.computeIfAbsent(scan.table, statistics);
        double rows = gathered.rows() == 0 ? UNKNOWN_ROWS : (double) gathered.rows();
        List<ColumnEstimate> columns =
                Lists.generate(scan.columns.size(), i -> storedColumn(scan, i, gathered, rows));
        return new Estimate(
                rows, columns, scan.table.distribution() instanceof Distribution.Reference);
    }

    private static ColumnEstimate storedColumn(
            ScanRel scan, int index, TableStatistics gathered, double rows) {
        StoredColumn column = scan.columns.get(index);
        boolean unique = RelProperties.isUnique(scan, ImmutableBitSet.of(index));
        boolean shardKey =
                scan.table.distribution() instanceof Distribution.Hashed hashed
                        && hashed.columnId() == column.id();
        TableStatistics.ColumnStatistics values =
                gathered.rows() == 0 ? null : gathered.columns().get(column.id());
        if (values == null) {
            double domain = unique ? rows : Math.min(rows, UNKNOWN_DISTINCT);
            return ColumnEstimate.unknown(column.type(), domain, rows).asShardKey(shardKey);
        }
        return new ColumnEstimate(
                unique ? rows : Math.min(rows, values.distinctValues()),
                rows,
                values.nullFraction(),
                ColumnEstimate.asNumber(values.min()),
                ColumnEstimate.asNumber(values.max()),
                values.averageBytes(),
                shardKey);
    }

    private Estimate groups(AggregateRel aggregate) {
        Estimate input = of(aggregate.input());
        double groups = combinations(aggregate.input(), ImmutableBitSet.of(aggregate.keys));
        return new Estimate(
                groups,
                Lists.map(
                        aggregate.keys,
                        key -> {
                            ColumnEstimate column = input.columns().get(key);
                            return column.withDomain(
                                    column.domain(),
                                    groups * column.domain() / input.distinct(key));
                        }),
                input.replicated());
    }

    /// How many different values some columns have together. Those that come from one side of a join
    /// have no more than that side has rows, however many they are.
    private double combinations(RelNode rel, ImmutableBitSet columns) {
        Estimate rows = of(rel);
        double independent =
                Math.min(
                        rows.rows(),
                        columns.asList().stream()
                                .mapToDouble(rows::distinct)
                                .reduce(1, (a, b) -> a * b));
        if (columns.cardinality() < 2) {
            return independent;
        }
        return Math.min(
                independent,
                switch (rel.stripped()) {
                    case LogicalFilter filter -> combinations(filter.getInput(), columns);
                    case SharedRel reading -> combinations(reading.query.body(), columns);
                    case LogicalProject project
                            when !Lists.any(project.getProjects(), RexTrees::isVolatile) -> {
                        List<RexNode> sources =
                                Lists.map(columns.asList(), project.getProjects()::get);
                        yield combinations(project.getInput(), RexTrees.columns(sources));
                    }
                    case JoinRel join when !join.givesMark() -> {
                        ImmutableBitSet left =
                                columns.intersect(ImmutableBitSet.range(join.leftWidth()));
                        yield combinations(join.getLeft(), left)
                                * combinations(
                                        join.getRight(),
                                        columns.except(left).shift(-join.leftWidth()));
                    }
                    default -> independent;
                });
    }

    private Estimate join(JoinRel join) {
        Estimate left = of(join.getLeft());
        Estimate right = of(join.getRight());
        boolean replicated = left.replicated() && right.replicated();
        if (!join.givesRightColumns()) {
            return new Estimate(
                    left.rows()
                            * (join.givesMark()
                                    ? 1
                                    : Selectivity.kept(join.kind, left, right, join.conjuncts())),
                    left.columns(),
                    replicated);
        }
        List<ColumnEstimate> leftKeys = new ArrayList<>();
        List<ColumnEstimate> rightKeys = new ArrayList<>();
        for (JoinKey key : join.keys()) {
            ColumnEstimate onLeft = left.of(key.left());
            ColumnEstimate onRight = right.of(key.right());
            leftKeys.add(Selectivity.meeting(onLeft, left.rows(), onRight.domain()));
            rightKeys.add(Selectivity.meeting(onRight, right.rows(), onLeft.domain()));
        }
        double pairs = left.rows() * right.rows() / Selectivity.keyValues(leftKeys, rightKeys);
        Estimate matches =
                Selectivity.filter(
                        new Estimate(
                                pairs, Lists.concat(left.columns(), right.columns()), replicated),
                        Lists.filter(
                                join.conjuncts(),
                                term -> JoinKey.of(term, join.leftWidth()) == null));
        return join.kind == JoinKind.INNER
                ? matches
                : matches.withRows(
                        Math.max(
                                matches.rows(),
                                join.kind == JoinKind.LEFT
                                        ? left.rows()
                                        : Math.max(left.rows(), right.rows())));
    }
}
