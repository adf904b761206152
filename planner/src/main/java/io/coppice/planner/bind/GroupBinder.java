package io.coppice.planner.bind;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Binds GROUP BY, and moves the aggregates of a query's expressions into a node below them.
final class GroupBinder {
    private static final int MAX_SETS = 4096;
    private static final int MAX_CUBE_UNITS = 12;

    private final BindContext binding;
    private final Scope scope;
    private final Function<Expression, RexNode> bindKey;
    private final List<RexNode> keys = new ArrayList<>();
    private final List<ImmutableBitSet> sets;

    GroupBinder(
            BindContext binding,
            Scope scope,
            Query.GroupBy groupBy,
            Function<Expression, RexNode> bindKey) {
        this.binding = binding;
        this.scope = scope;
        this.bindKey = bindKey;
        List<ImmutableBitSet> all = List.of(ImmutableBitSet.of());
        for (Query.GroupItem item : groupBy.items()) {
            all = product(all, setsOf(item));
        }
        this.sets = groupBy.distinct() ? all.stream().distinct().toList() : all;
    }

    static boolean isAggregate(RexNode node) {
        return RexTrees.callKind(node) instanceof CallKind.Aggregate
                || RexTrees.callKind(node) instanceof CallKind.GroupingMask;
    }

    private List<ImmutableBitSet> setsOf(Query.GroupItem item) {
        return switch (item) {
            case Query.GroupItem.Keys unit -> List.of(keysOf(unit));
            case Query.GroupItem.Sets(var items) ->
                    items.stream().flatMap(inner -> setsOf(inner).stream()).toList();
            case Query.GroupItem.Rollup(var units) -> {
                List<ImmutableBitSet> bound = Lists.map(units, this::keysOf);
                yield Lists.generate(
                        units.size() + 1,
                        dropped -> ImmutableBitSet.union(bound.subList(0, units.size() - dropped)));
            }
            case Query.GroupItem.Cube(var units) -> {
                if (units.size() > MAX_CUBE_UNITS) {
                    throw SqlError.of(
                            SqlState.TOO_MANY_COLUMNS,
                            "CUBE is limited to %d elements",
                            MAX_CUBE_UNITS);
                }
                yield units.stream()
                        .map(unit -> List.of(keysOf(unit), ImmutableBitSet.of()))
                        .reduce(List.of(ImmutableBitSet.of()), GroupBinder::product);
            }
        };
    }

    private ImmutableBitSet keysOf(Query.GroupItem.Keys unit) {
        return ImmutableBitSet.of(
                Lists.<Expression, Integer>map(
                        unit.expressions(),
                        key -> Lists.intern(keys, binding.coercions.groupKey(bindKey.apply(key)))));
    }

    private static List<ImmutableBitSet> product(
            List<ImmutableBitSet> left, List<ImmutableBitSet> right) {
        if ((long) left.size() * right.size() > MAX_SETS) {
            throw SqlError.of(
                    SqlState.STATEMENT_TOO_COMPLEX,
                    "too many grouping sets present (maximum %d)",
                    MAX_SETS);
        }
        return left.stream()
                .flatMap(first -> right.stream().map(second -> first.union(second)))
                .toList();
    }

    /// The same expressions over the groups.
    Projection group(Projection written) {
        Projection ungrouped =
                new Projection(
                        written.input(),
                        Lists.map(
                                written.expressions(),
                                value -> RexTrees.rewrite(value, this::bySet)));
        List<RexNode> aggregates = new ArrayList<>();
        ungrouped.expressions().forEach(expression -> collect(expression, aggregates));
        List<RexNode> columns = new ArrayList<>(keys);
        List<AggregateCall> calls = Lists.map(aggregates, aggregate -> callFor(aggregate, columns));
        RelNode input =
                new Projection(ungrouped.input(), columns).withSetsExpanded(binding).toRel();
        RelNode grouped =
                sets.size() == 1
                        ? new AggregateRel(input, Lists.range(0, keys.size()), calls)
                        : new GroupingSets(keys.size(), sets).group(input, calls);
        int firstCall = Rels.width(grouped) - calls.size();
        return new Projection(
                grouped,
                Lists.map(
                        ungrouped.expressions(),
                        expression ->
                                RexTrees.rewrite(
                                        expression,
                                        part -> overGroups(part, aggregates, grouped, firstCall))));
    }

    /// An aggregate reads the rows as they were, where a direct argument must see a key that its set lacks as null.
    /// So there is one aggregate for each way in which the sets see them.
    private @Nullable RexNode bySet(RexNode aggregate) {
        if (!(RexTrees.callKind(aggregate) instanceof CallKind.Aggregate)) {
            return null;
        }
        List<RexNode> direct = RexTrees.find(List.of(aggregate), GroupBinder::isDirect);
        if (direct.isEmpty()) {
            return aggregate;
        }
        direct.forEach(argument -> collect(argument, new ArrayList<>()));
        List<RexNode> read = RexTrees.find(direct, keys::contains);
        RexNode grouping = Rex.call(new CallKind.GroupingMask(), read, SqlType.INT4);
        Map<Integer, RexNode> variants = new LinkedHashMap<>();
        sets.forEach(set -> variants.putIfAbsent(maskOf(read, set), seenBy(set, aggregate)));
        List<RexNode> branches = new ArrayList<>();
        variants.forEach(
                (mask, variant) ->
                        branches.addAll(List.of(Rex.equal(grouping, Rex.int4(mask)), variant)));
        branches.remove(branches.size() - 2);
        return Rex.caseOf(branches, Rex.type(aggregate));
    }

    private RexNode seenBy(ImmutableBitSet set, RexNode aggregate) {
        Function<RexNode, @Nullable RexNode> blank =
                part ->
                        !keys.contains(part)
                                ? null
                                : set.get(keys.indexOf(part)) ? part : Rex.nullOf(Rex.type(part));
        return RexTrees.rewrite(
                aggregate,
                part -> isDirect(part) ? RexTrees.rewrite(RexTrees.operand(part, 0), blank) : null);
    }

    static boolean isDirect(RexNode node) {
        return RexTrees.callKind(node) instanceof CallKind.DirectArgument;
    }

    private int maskOf(List<RexNode> arguments, ImmutableBitSet set) {
        int mask = 0;
        for (RexNode argument : arguments) {
            mask = mask << 1 | (set.get(keys.indexOf(argument)) ? 0 : 1);
        }
        return mask;
    }

    private @Nullable RexNode overGroups(
            RexNode part, List<RexNode> aggregates, RelNode grouped, int firstCall) {
        return keys.contains(part)
                ? Rels.column(grouped, keys.indexOf(part))
                : aggregates.contains(part)
                        ? Rels.column(grouped, firstCall + aggregates.indexOf(part))
                        : RexTrees.callKind(part) instanceof CallKind.GroupingMask
                                ? mask(part)
                                : null;
    }

    private static AggregateCall callFor(RexNode aggregate, List<RexNode> columns) {
        return RexTrees.callKind(aggregate) instanceof CallKind.Aggregate(var call)
                ? CallColumns.renumber(
                        call,
                        operand -> Lists.intern(columns, onlyIfCounted(aggregate, call, operand)))
                : AggregateCall.of(
                        AggregateCall.ANY_VALUE,
                        List.of(Lists.intern(columns, aggregate)),
                        Rex.type(aggregate));
    }

    /// FILTER shields an argument from the rows that it leaves out.
    private static RexNode onlyIfCounted(RexNode aggregate, AggregateCall call, int operand) {
        RexNode value = RexTrees.operand(aggregate, operand);
        return call.filter() == null || call.filter() == operand || !RexTrees.mayFail(value)
                ? value
                : Rex.nullUnless(RexTrees.operand(aggregate, call.filter()), value);
    }

    /// Finds the aggregates, and the columns that a grouped primary key decides.
    private void collect(RexNode node, List<RexNode> aggregates) {
        if (keys.contains(node) || RexTrees.callKind(node) instanceof CallKind.GroupingMask) {
            return;
        }
        if (node instanceof RexInputRef && !isDecidedByKeys(node)) {
            throw SqlError.of(
                            SqlState.GROUPING_ERROR,
                            "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function",
                            scope.describe(node))
                    .at(binding.positionOf(node));
        }
        if (node instanceof RexInputRef || RexTrees.callKind(node) instanceof CallKind.Aggregate) {
            Lists.intern(aggregates, node);
        } else {
            RexTrees.operands(node).forEach(operand -> collect(operand, aggregates));
        }
    }

    private boolean isDecidedByKeys(RexNode column) {
        for (RangeVariable range : scope.ranges()) {
            if (range.origin() instanceof RangeVariable.StoredRows rows
                    && (rows.partition().equals(column)
                            || Field.values(range.columns()).contains(column))) {
                Table table = rows.table();
                Index key = table.primaryKey().orElse(null);
                if (key != null
                        && key.isUnique()
                        && !key.incomplete()
                        && alwaysGrouped(range).containsAll(key.leadingColumnIds())) {
                    BindTrace trace = binding.trace();
                    if (trace != null) {
                        trace.implied.add(
                                ObjectAddress.constraint(
                                        table.oid(), table.keyOf(key).orElseThrow().oid()));
                    }
                    return true;
                }
            }
        }
        return false;
    }

    private List<Integer> alwaysGrouped(RangeVariable range) {
        return range.columns().stream().filter(this::isInEverySet).map(Field::columnId).toList();
    }

    private boolean isInEverySet(Field field) {
        return keys.contains(field.value())
                && sets.stream().allMatch(set -> set.get(keys.indexOf(field.value())));
    }

    private RexNode mask(RexNode grouping) {
        List<RexNode> arguments = RexTrees.operands(grouping);
        if (!keys.containsAll(arguments)) {
            throw SqlError.of(
                            SqlState.GROUPING_ERROR,
                            "arguments to GROUPING must be grouping expressions of the associated query level")
                    .at(binding.positionOf(grouping));
        }
        List<RexNode> branches = new ArrayList<>();
        for (int set = 0; set < sets.size(); set++) {
            if (set < sets.size() - 1) {
                branches.add(Rex.equal(Rex.column(keys.size(), SqlType.INT4), Rex.int4(set)));
            }
            branches.add(Rex.int4(maskOf(arguments, sets.get(set))));
        }
        return Rex.caseOf(branches, SqlType.INT4);
    }
}
