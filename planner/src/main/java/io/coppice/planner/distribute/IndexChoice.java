package io.coppice.planner.distribute;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Decides whether a scan goes through an index. A row fetched by itself costs as much as hundreds read in
/// a chunk, so an index is used only for few rows.
///
/// @param table the scan's, or one of its partitions
record IndexChoice(Estimator estimator, ScanRel scan, Table table, List<RexNode> terms) {
    private static final double FETCH_COST = 300;
    private static final double ALWAYS_CHEAP_ROWS = 20;
    private static final int MAX_RANGES = 1000;

    /// What an index can do for the filter.
    ///
    /// @param fixedKeys how many of its first keys are compared for equality
    private record Access(
            Index index,
            List<IndexLookup.Range> ranges,
            List<RexNode> used,
            int fixedKeys,
            double rows) {
        IndexLookup lookup(IndexLookup.Order order) {
            return new IndexLookup(
                    index.oid(),
                    index.name(),
                    ranges,
                    EngineExpressions.lower(Rex.and(used)),
                    order);
        }
    }

    @Nullable IndexLookup forFilter() {
        return accesses()
                .filter(
                        access ->
                                (!access.used().isEmpty() || access.index().predicate() != null)
                                        && isCheap(access.rows()))
                .min(
                        Comparator.comparingDouble(Access::rows)
                                .thenComparingInt(access -> -access.used().size()))
                .map(access -> access.lookup(IndexLookup.Order.ANY))
                .orElse(null);
    }

    /// A lookup that gives rows in this order, if reading it until `wanted` rows have passed is the cheapest way.
    @Nullable IndexLookup forOrder(List<SortKey> order, double wanted) {
        double share = Math.min(1, wanted / estimator.rowsPassing(scan, terms));
        double fewest = accesses().mapToDouble(Access::rows).min().orElse(0);
        return accesses()
                .filter(
                        access ->
                                access.ranges().size() == 1
                                        && isCheap(access.rows() * share)
                                        && access.rows() * share <= fewest
                                        && direction(access, order) != IndexLookup.Order.ANY)
                .min(Comparator.comparingDouble(Access::rows))
                .map(access -> access.lookup(direction(access, order)))
                .orElse(null);
    }

    private boolean isCheap(double fetched) {
        return fetched <= Math.max(ALWAYS_CHEAP_ROWS, estimator.of(scan).rows() / FETCH_COST);
    }

    private IndexLookup.Order direction(Access access, List<SortKey> order) {
        List<Index.Key> keys = access.index().keys();
        List<RexNode> fixed =
                Lists.map(
                        keys.subList(0, access.fixedKeys()),
                        key -> requireNonNull(overScan(key.expression())));
        List<SortKey> varying =
                Lists.filter(order, key -> !fixed.contains(Rels.column(scan, key.column())));
        Set<Boolean> reversed = new HashSet<>();
        for (int i = 0; i < varying.size(); i++) {
            SortKey wanted = varying.get(i);
            Index.Key key = fixed.size() + i < keys.size() ? keys.get(fixed.size() + i) : null;
            if (key == null
                    || !Rels.column(scan, wanted.column()).equals(overScan(key.expression()))) {
                return IndexLookup.Order.ANY;
            }
            reversed.addAll(
                    List.of(
                            key.descending() != wanted.descending(),
                            key.nullsFirst() != wanted.nullsFirst()));
        }
        return reversed.size() != 1
                ? IndexLookup.Order.ANY
                : reversed.contains(true) ? IndexLookup.Order.BACKWARD : IndexLookup.Order.FORWARD;
    }

    private Stream<Access> accesses() {
        return table.indexes(Index.Kind.BTREE).stream()
                .filter(index -> !index.incomplete())
                .flatMap(index -> Stream.ofNullable(access(index)));
    }

    private @Nullable Access access(Index index) {
        RexNode predicate = index.predicate() == null ? Rex.TRUE : overScan(index.predicate());
        if (predicate == null
                || !RexTrees.conjuncts(predicate).stream().allMatch(this::isImplied)) {
            return null;
        }
        List<List<Expr>> prefixes = List.of(List.of());
        List<RexNode> used = new ArrayList<>();
        IndexLookup.Bound low = null;
        IndexLookup.Bound high = null;
        for (Index.Key key : index.keys()) {
            RexNode value = overScan(key.expression());
            Predicate<RexNode> restrictsKey =
                    term ->
                            RelProperties.isRestriction(term)
                                    && value != null
                                    && restricts(value, term);
            List<RexNode> restrictions = Lists.filter(terms, restrictsKey);
            int room = MAX_RANGES / prefixes.size();
            RexNode equality =
                    restrictions.stream()
                            .filter(term -> isEquality(term) && valuesOf(term).size() <= room)
                            .min(Comparator.comparingInt(term -> valuesOf(term).size()))
                            .orElse(null);
            if (equality != null) {
                used.add(equality);
                prefixes = prefixes.stream().flatMap(prefix -> extended(prefix, equality)).toList();
                continue;
            }
            low = bound(restrictions, -1, used);
            high = bound(restrictions, 1, used);
            break;
        }
        List<IndexLookup.Range> ranges = new ArrayList<>();
        for (List<Expr> prefix : prefixes) {
            ranges.add(new IndexLookup.Range(prefix, low, high));
        }
        int fixedKeys = prefixes.getFirst().size();
        double rows =
                index.isUnique() && fixedKeys == index.keys().size()
                        ? ranges.size()
                        : estimator.rowsPassing(
                                scan, Lists.concat(used, RexTrees.conjuncts(predicate)));
        return new Access(index, ranges, used, fixedKeys, rows);
    }

    private static boolean isEquality(RexNode term) {
        return term.isA(SqlKind.EQUALS) || RexTrees.callKind(term) instanceof CallKind.InList;
    }

    private static boolean restricts(RexNode value, RexNode term) {
        return RexTrees.withoutRelabel(RexTrees.operand(term, 0))
                .equals(RexTrees.withoutRelabel(value));
    }

    private static Stream<List<Expr>> extended(List<Expr> prefix, RexNode equality) {
        return valuesOf(equality).stream().map(item -> Lists.append(prefix, item));
    }

    /// The first restriction that rules out one side: below for -1, above for 1.
    private static IndexLookup.@Nullable Bound bound(
            List<RexNode> restrictions, int side, List<RexNode> used) {
        for (RexNode term : restrictions) {
            Comparison comparison = RexTrees.comparison(term);
            if (comparison != null && !comparison.holds(side)) {
                used.add(term);
                return new IndexLookup.Bound(valuesOf(term).getFirst(), comparison.holds(0));
            }
        }
        return null;
    }

    private static List<Expr> valuesOf(RexNode restriction) {
        return Distributor.lower(
                RexTrees.operands(restriction).subList(1, RexTrees.operands(restriction).size()));
    }

    private boolean isImplied(RexNode term) {
        return terms.contains(term)
                || (term.isA(SqlKind.IS_NOT_NULL)
                        && RexTrees.operand(term, 0) instanceof RexInputRef column
                        && RexTrees.rejectsNulls(
                                Rex.and(terms), ImmutableBitSet.of(column.getIndex())));
    }

    /// Null if it needs a column that the scan does not read.
    private @Nullable RexNode overScan(StoredExpression expression) {
        List<String> names = Lists.map(scan.columns, StoredColumn::name);
        IntUnaryOperator place = id -> names.indexOf(table.column(id).name());
        return expression.columnIds().stream().anyMatch(id -> place.applyAsInt(id) < 0)
                ? null
                : Simplifier.simplify(
                        EngineExpressions.lift(
                                expression.bound(), id -> Rels.column(scan, place.applyAsInt(id))));
    }
}
