package io.coppice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.estimate.ParameterValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// Finds the partitions that can hold rows which pass a filter.
///
/// @param partitioning has only the partitions that a [PartitionSearch] has left
/// @param key the first part of the partition key, over the scan's columns
/// @param partitionsTaking gives those that take a value of an IN list of constants
record PartitionPruner(
        Partitioning partitioning,
        Partitioning.Partition partition,
        RexNode key,
        Function<RexNode, Set<Long>> partitionsTaking) {
    /// A table that holds rows.
    ///
    /// @param guard reads no column. Where parameters make it false, the table is not read
    record Part(Table table, RexNode guard) {}

    static List<Part> partsToRead(
            Catalog catalog, ScanRel scan, List<RexNode> terms, ParameterValues values) {
        return partsOf(catalog, scan, Rex.and(terms), values, new Part(scan.table, Rex.TRUE));
    }

    private static List<Part> partsOf(
            Catalog catalog, ScanRel scan, RexNode filter, ParameterValues values, Part whole) {
        Partitioning partitioning = whole.table().partitioning();
        if (partitioning == null) {
            return List.of(whole);
        }
        RexNode key = firstKeyOver(scan, whole.table(), partitioning);
        Partitioning candidates =
                key == null
                        ? partitioning
                        : partitioning.withPartitions(
                                PartitionSearch.of(
                                        whole.table(), onKey(key, filter, values), values));
        IdentityHashMap<RexNode, Set<Long>> taking = new IdentityHashMap<>();
        List<Part> parts = new ArrayList<>();
        for (Partitioning.Partition partition : candidates.partitions()) {
            RexNode guard = whole.guard();
            if (key != null) {
                RexNode mayMatch =
                        Simplifier.simplify(
                                guardOf(filter, whole, candidates, key, taking, partition));
                // The values that have led to one partition need not be tested again.
                boolean tested =
                        candidates.partitions().size() == 1
                                && RexTrees.constant(mayMatch) == null
                                && values.mayAskAbout(mayMatch);
                guard = tested ? guard : Simplifier.simplify(Rex.and(guard, mayMatch));
            }
            if (!partition.detaching()
                    && !guard.equals(Rex.FALSE)
                    && !RexTrees.isNullConstant(guard)) {
                parts.addAll(
                        partsOf(
                                catalog,
                                scan,
                                filter,
                                values,
                                new Part(catalog.table(partition.table()), guard)));
            }
        }
        return parts;
    }

    /// What a condition implies for the key, as column 0, by values that are known in time.
    private static RexNode onKey(RexNode key, RexNode condition, ParameterValues values) {
        List<RexNode> operands = RexTrees.operands(condition);
        if (condition.isA(SqlKind.AND) || condition.isA(SqlKind.OR)) {
            List<RexNode> parts = Lists.map(operands, operand -> onKey(key, operand, values));
            return condition.isA(SqlKind.AND)
                    ? Rex.and(parts)
                    : parts.contains(Rex.TRUE) ? Rex.TRUE : Rex.or(parts);
        }
        if (!RelProperties.isRestriction(condition) || !isKey(key, operands.getFirst())) {
            return Rex.TRUE;
        }
        List<RexNode> compared = operands.subList(1, operands.size());
        RexNode column = Rex.column(0, Rex.type(operands.getFirst()));
        return compared.stream().allMatch(values::mayAskAbout)
                ? RexTrees.withOperands(condition, Lists.concat(List.of(column), compared))
                : Rex.TRUE;
    }

    /// Null if the key cannot rule out a partition: the scan lacks one of its columns, or several parts are hashed.
    private static @Nullable RexNode firstKeyOver(
            ScanRel scan, Table table, Partitioning partitioning) {
        List<StoredExpression> keys = partitioning.keys(table);
        List<String> scanned = Lists.map(scan.columns, StoredColumn::name);
        IntUnaryOperator position = id -> scanned.indexOf(table.column(id).name());
        if (Lists.any(keys.getFirst().columnIds(), id -> position.applyAsInt(id) < 0)
                || (partitioning.strategy() == Partitioning.Strategy.HASH && keys.size() > 1)) {
            return null;
        }
        List<RexNode> columns = Rels.columns(scan);
        return Simplifier.simplify(
                EngineExpressions.lift(
                        keys.getFirst().bound(), id -> columns.get(position.applyAsInt(id))));
    }

    private static RexNode guardOf(
            RexNode filter,
            Part whole,
            Partitioning partitioning,
            RexNode key,
            IdentityHashMap<RexNode, Set<Long>> taking,
            Partitioning.Partition partition) {
        return new PartitionPruner(
                        partitioning,
                        partition,
                        key,
                        list ->
                                taking.computeIfAbsent(
                                        list, _ -> partitionsTaking(whole.table(), list)))
                .mayMatch(filter);
    }

    private static Set<Long> partitionsTaking(Table table, RexNode list) {
        PartitionFinder finder = new PartitionFinder(table);
        Set<Long> found = new HashSet<>();
        RexTrees.operands(list).stream()
                .skip(1)
                .filter(item -> !RexTrees.isNullConstant(item))
                .forEach(
                        item -> {
                            @Nullable Object[] key =
                                    new Object[] {requireNonNull(RexTrees.constant(item)).value()};
                            finder.find(key).ifPresent(found::add);
                        });
        return found;
    }

    /// Is true if some row of the partition may pass the condition.
    private RexNode mayMatch(RexNode condition) {
        List<RexNode> operands = RexTrees.operands(condition);
        if (condition.isA(SqlKind.AND)) {
            return Rex.and(
                    Lists.append(
                            Lists.map(operands, this::mayMatch),
                            Rex.not(liesInAnotherRange(operands))));
        }
        if (condition.isA(SqlKind.OR)) {
            return Rex.or(Lists.map(operands, this::mayMatch));
        }
        if (condition.isA(SqlKind.IS_NULL) && isKey(key, operands.getFirst())) {
            return Rex.bool(
                    partition.bound() instanceof Partitioning.Bound.Default
                            ? others().stream().noneMatch(PartitionPruner::holdsNull)
                            : holdsNull(partition.bound()));
        }
        if (!restrictsKey(condition)) {
            return Rex.TRUE;
        }
        if (RexTrees.isCallOf(condition, Rex.EQUALS_ANY)) {
            return mayHoldAnyOf(operands.getLast());
        }
        Comparison comparison = RexTrees.comparison(condition);
        List<RexNode> values = operands.subList(1, operands.size());
        if (comparison == null
                && partitioning.strategy() != Partitioning.Strategy.HASH
                && partitioning.columnIds().size() == 1
                && values.stream().allMatch(value -> RexTrees.constant(value) != null)) {
            return Rex.bool(partitionsTaking.apply(condition).contains(partition.table()));
        }
        return Rex.or(
                Lists.map(
                        values,
                        value ->
                                mayHold(
                                        partition.bound(),
                                        comparison == null ? Comparison.EQUAL : comparison,
                                        value)));
    }

    private boolean restrictsKey(RexNode term) {
        return RelProperties.isRestriction(term) && isKey(key, RexTrees.operand(term, 0));
    }

    private static boolean isKey(RexNode key, RexNode value) {
        int column = RexTrees.columnIndex(key);
        return column >= 0 ? RexTrees.columnIndex(value) == column : value.equals(key);
    }

    private static boolean holdsNull(Partitioning.Bound bound) {
        return switch (bound) {
            case Partitioning.Bound.Values(var values) ->
                    Lists.any(values, value -> value.value() == null);
            case Partitioning.Bound.Hash hash -> hash.remainder() == 0;
            case Partitioning.Bound.Range _, Partitioning.Bound.Default _ -> false;
        };
    }

    /// Whether some key within the bound may compare so with the value.
    private RexNode mayHold(Partitioning.Bound within, Comparison comparison, RexNode value) {
        return switch (within) {
            case Partitioning.Bound.Values(var values) ->
                    Rex.or(
                            Lists.map(
                                    Lists.filter(values, listed -> listed.value() != null),
                                    listed -> Rex.compare(comparison, Rex.leaf(listed), value)));
            case Partitioning.Bound.Range(var from, var to) ->
                    Rex.and(
                            startsBefore(comparison, value, from),
                            // With further columns, rows may have the first column of the upper
                            // bound.
                            endsAfter(comparison, value, to));
            case Partitioning.Bound.Hash hash ->
                    comparison == Comparison.EQUAL ? hashesTo(hash, value) : Rex.TRUE;
            case Partitioning.Bound.Default _ ->
                    comparison != Comparison.EQUAL || partitioning.columnIds().size() > 1
                            ? Rex.TRUE
                            : noOtherHolds(comparison, value);
        };
    }

    private RexNode hashesTo(Partitioning.Bound.Hash bound, RexNode value) {
        if (!KeyConversion.isNeedless(Rex.type(key), Rex.type(value))) {
            return Rex.TRUE;
        }
        RexNode remainder =
                Rex.invoke(
                        "partition_remainder(anyelement,int4)",
                        value,
                        Rex.constant(SqlType.INT4, (long) bound.modulus()));
        return Rex.equal(remainder, Rex.constant(SqlType.INT4, (long) bound.remainder()));
    }

    private static RexNode startsBefore(
            Comparison comparison, RexNode value, List<Partitioning.Edge> from) {
        return comparison.holds(1)
                ? Rex.TRUE
                : edge(
                        from.getFirst(),
                        comparison.holds(0) ? Comparison.LESS_OR_EQUAL : Comparison.LESS,
                        value);
    }

    private static RexNode endsAfter(
            Comparison comparison, RexNode value, List<Partitioning.Edge> to) {
        return comparison.holds(-1)
                ? Rex.TRUE
                : edge(
                        to.getFirst(),
                        to.size() > 1 ? Comparison.GREATER_OR_EQUAL : Comparison.GREATER,
                        value);
    }

    private RexNode noOtherHolds(Comparison comparison, RexNode value) {
        return Rex.not(Rex.or(Lists.map(others(), other -> mayHold(other, comparison, value))));
    }

    private RexNode mayHoldAnyOf(RexNode array) {
        SqlType element = Rex.type(array).elementType();
        Function<Expr.@Nullable Constant, RexNode> limit =
                value -> Rex.constant(element, value == null ? null : value.value());
        return switch (partition.bound()) {
            case Partitioning.Bound.Values(var values) ->
                    Rex.or(Lists.map(values, listed -> isAmong(listed, array, limit)));
            case Partitioning.Bound.Range(var from, var to) ->
                    Rex.invoke(
                            "any_between(anyarray,anyelement,anyelement,bool)",
                            array,
                            limit.apply(from.getFirst().value()),
                            limit.apply(to.getFirst().value()),
                            Rex.bool(to.size() > 1));
            case Partitioning.Bound.Hash _, Partitioning.Bound.Default _ -> Rex.TRUE;
        };
    }

    private static RexNode isAmong(
            Expr.Constant listed, RexNode array, Function<Expr.@Nullable Constant, RexNode> limit) {
        return Rex.invoke(Rex.EQUALS_ANY, limit.apply(listed), array);
    }

    private static RexNode edge(Partitioning.Edge edge, Comparison comparison, RexNode value) {
        return edge.value() == null
                ? Rex.bool(comparison.holds(edge.infinity()))
                : Rex.compare(comparison, Rex.leaf(edge.value()), value);
    }

    private List<Partitioning.Bound> others() {
        return Lists.filter(
                Lists.map(partitioning.partitions(), Partitioning.Partition::bound),
                other -> !(other instanceof Partitioning.Bound.Default));
    }

    /// For the default partition: whether the terms confine the key to a run of adjacent ranges.
    private RexNode liesInAnotherRange(List<RexNode> terms) {
        if (!(partition.bound() instanceof Partitioning.Bound.Default)
                || partitioning.strategy() != Partitioning.Strategy.RANGE
                || partitioning.columnIds().size() > 1) {
            return Rex.FALSE;
        }
        Map<Partitioning.Edge, Partitioning.Edge> ends = new LinkedHashMap<>();
        others().forEach(
                        other ->
                                ends.put(
                                        ((Partitioning.Bound.Range) other).from().getFirst(),
                                        ((Partitioning.Bound.Range) other).to().getFirst()));
        Set<Partitioning.Edge> continued = Set.copyOf(ends.values());
        List<RexNode> runs = new ArrayList<>();
        for (Partitioning.Edge start :
                Lists.filter(ends.keySet(), edge -> !continued.contains(edge))) {
            Partitioning.Edge end = start;
            while (ends.containsKey(end)) {
                end = ends.get(end);
            }
            List<RexNode> above = new ArrayList<>();
            List<RexNode> below = new ArrayList<>();
            for (RexNode term : terms) {
                Comparison comparison = RexTrees.comparison(term);
                if (comparison != null && restrictsKey(term)) {
                    RexNode value = RexTrees.operand(term, 1);
                    above.add(
                            comparison.holds(-1)
                                    ? Rex.FALSE
                                    : edge(start, Comparison.LESS_OR_EQUAL, value));
                    Comparison past =
                            comparison.holds(0) ? Comparison.GREATER : Comparison.GREATER_OR_EQUAL;
                    below.add(comparison.holds(1) ? Rex.FALSE : edge(end, past, value));
                }
            }
            runs.add(Rex.and(Rex.or(above), Rex.or(below)));
        }
        return Rex.isTrue(Rex.or(runs));
    }
}
