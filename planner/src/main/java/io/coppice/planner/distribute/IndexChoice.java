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
import java.util.Optional;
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

    /// A partial index wins a tie, unless with a whole unique key: it was made for its condition, which is often
    /// rarer than statistics can tell.
    private static final Comparator<Access> BEST_FIRST =
            Comparator.comparingDouble(Access::rows)
                    .thenComparing(access -> !access.isByUniqueKey())
                    .thenComparing(access -> access.index().predicate() == null)
                    .thenComparingInt(access -> -access.used().size());

    /// What an index can do for the filter.
    ///
    /// @param fixedKeys how many of its first keys are compared for equality
    record Access(
            Index index,
            List<IndexLookup.Range> ranges,
            List<RexNode> used,
            int fixedKeys,
            double rows) {
        boolean isByUniqueKey() {
            return index.isUnique() && fixedKeys == index.keys().size();
        }

        boolean isOneRange() {
            return ranges.size() == 1 && !Lists.any(used, IndexChoice::isArrayTest);
        }
    }

    @Nullable IndexLookup forFilter() {
        return bestForFilter().map(access -> lookup(access, IndexLookup.Order.ANY)).orElse(null);
    }

    /// What it costs to find the rows that pass the filter.
    double costInRowsScanned() {
        return bestForFilter()
                .map(access -> access.rows() * FETCH_COST)
                .orElse(estimator.of(scan).rows());
    }

    /// The best index for the terms that read the outer keys of a lookup join.
    @Nullable Access forOuterKeys() {
        return accesses()
                .filter(access -> !RexTrees.isExecutable(Rex.and(access.used())))
                .min(BEST_FIRST)
                .orElse(null);
    }

    IndexLookup forLookupJoin() {
        return lookup(requireNonNull(forOuterKeys()), IndexLookup.Order.ANY);
    }

    private IndexLookup lookup(Access access, IndexLookup.Order order) {
        Expr condition = lower(Rex.and(access.used()), scan.columns.size());
        return new IndexLookup(
                access.index().oid(), access.index().name(), access.ranges(), condition, order);
    }

    /// Outer keys become the columns from `firstKey` on.
    private static Expr lower(RexNode value, int firstKey) {
        return EngineExpressions.lower(
                RexTrees.rewrite(
                        value,
                        part ->
                                RexTrees.callKind(part) instanceof CallKind.Outer(int key)
                                        ? Rex.column(firstKey + key, Rex.type(part))
                                        : null));
    }

    private Optional<Access> bestForFilter() {
        return accesses()
                .filter(
                        access ->
                                (!access.used().isEmpty() || access.index().predicate() != null)
                                        && isCheap(access.rows()))
                .min(BEST_FIRST);
    }

    /// A lookup that gives rows in this order, if reading it until `wanted` rows have passed is the cheapest way.
    @Nullable IndexLookup forOrder(List<SortKey> order, double wanted) {
        double share = Math.min(1, wanted / estimator.rowsPassing(scan, terms));
        double fewest = accesses().mapToDouble(Access::rows).min().orElse(0);
        return accesses()
                .filter(
                        access ->
                                access.isOneRange()
                                        && isCheap(access.rows() * share)
                                        && access.rows() * share <= fewest
                                        && direction(access, order) != IndexLookup.Order.ANY)
                .min(BEST_FIRST)
                .map(access -> lookup(access, direction(access, order)))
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
        return table.btrees().stream()
                .filter(index -> !index.incomplete())
                .flatMap(index -> Stream.ofNullable(access(index)));
    }

    /// Whether an index has every row that passes the filter.
    boolean hasAllRows(Index index) {
        RexNode predicate = predicateOf(index);
        return predicate != null
                && RexTrees.conjuncts(predicate).stream().allMatch(this::isImplied);
    }

    private @Nullable RexNode predicateOf(Index index) {
        return index.predicate() == null ? Rex.TRUE : overScan(index.predicate());
    }

    private @Nullable Access access(Index index) {
        if (!hasAllRows(index)) {
            return null;
        }
        RexNode predicate = requireNonNull(predicateOf(index));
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
                            .or(() -> arrayTest(restrictions, used))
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
                index.isUnique()
                                && fixedKeys == index.keys().size()
                                && !Lists.any(used, IndexChoice::isArrayTest)
                        ? ranges.size()
                        : estimator.rowsPassing(
                                scan, Lists.concat(used, RexTrees.conjuncts(predicate)));
        return new Access(index, ranges, used, fixedKeys, rows);
    }

    private static boolean isEquality(RexNode term) {
        return term.isA(SqlKind.EQUALS) || RexTrees.callKind(term) instanceof CallKind.InList;
    }

    private static boolean isArrayTest(RexNode term) {
        return RexTrees.isCallOf(term, Rex.EQUALS_ANY);
    }

    /// Only one is used, since nothing bounds the product of their lengths.
    private static Optional<RexNode> arrayTest(List<RexNode> restrictions, List<RexNode> used) {
        return Lists.any(used, IndexChoice::isArrayTest)
                ? Optional.empty()
                : restrictions.stream().filter(IndexChoice::isArrayTest).findFirst();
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
        List<RexNode> operands = RexTrees.operands(restriction);
        List<Expr> values =
                Lists.map(operands.subList(1, operands.size()), value -> lower(value, 0));
        return isArrayTest(restriction)
                ? List.of(
                        new Expr.Call(
                                IndexLookup.EACH_ELEMENT, values, Rex.type(operands.getFirst())))
                : values;
    }

    private boolean isImplied(RexNode term) {
        return terms.contains(term)
                || (term.isA(SqlKind.IS_NOT_NULL)
                        && RexTrees.operand(term, 0) instanceof RexInputRef column
                        && RexTrees.rejectsNulls(
                                Rex.and(terms), ImmutableBitSet.of(column.getIndex())))
                || holdsForFixedValue(term);
    }

    /// Whether the filter fixes the column that a term restricts, at a value which meets the term.
    private boolean holdsForFixedValue(RexNode required) {
        int column = RelProperties.restrictedColumn(required);
        for (RexNode term : terms) {
            if (column >= 0
                    && term.isA(SqlKind.EQUALS)
                    && RelProperties.restrictedColumn(term) == column) {
                RexNode value = RexTrees.operand(term, 1);
                RexNode forValue =
                        RexTrees.rewrite(
                                required,
                                part -> RexTrees.columnIndex(part) == column ? value : null);
                if (RexTrees.isExecutable(value)
                        && estimator.values().holds(Simplifier.simplify(forValue))) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Null if it needs a column that the scan does not read.
    @Nullable RexNode overScan(StoredExpression expression) {
        List<String> names = Lists.map(scan.columns, StoredColumn::name);
        IntUnaryOperator place = id -> names.indexOf(table.column(id).name());
        return expression.columnIds().stream().anyMatch(id -> place.applyAsInt(id) < 0)
                ? null
                : Simplifier.simplify(
                        EngineExpressions.lift(
                                expression.bound(), id -> Rels.column(scan, place.applyAsInt(id))));
    }
}
