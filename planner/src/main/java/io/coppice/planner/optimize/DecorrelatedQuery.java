package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.SortKey;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A correlated query, taken apart into rows that read no outer value and expressions over them that do.
///
///     SELECT sum(x) FROM t              rel:        SELECT k, sum(x) FROM t GROUP BY g, k
///     WHERE k = outer GROUP BY g   =>   conditions: k = outer
record DecorrelatedQuery(RelNode rel, List<RexNode> outputs, List<RexNode> conditions) {
    /// A condition that picks the rows where `inner` has one value.
    record Equality(RexNode condition, int innerSide) {
        static @Nullable Equality of(RexNode condition) {
            for (int side = 0;
                    side < 2
                            && (condition.isA(SqlKind.EQUALS)
                                    || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM));
                    side++) {
                if (!isCorrelated(RexTrees.operand(condition, side))
                        && !RexTrees.readsColumns(RexTrees.operand(condition, 1 - side))) {
                    return new Equality(condition, side);
                }
            }
            return null;
        }

        RexNode inner() {
            return RexTrees.operand(condition, innerSide);
        }

        RexNode on(RexNode other) {
            return RexTrees.withOperands(
                    condition, List.of(other, RexTrees.operand(condition, 1 - innerSide)));
        }
    }

    /// Null if the query cannot be taken apart.
    static @Nullable DecorrelatedQuery of(RelNode query) {
        if (!Rels.isCorrelated(query)) {
            return new DecorrelatedQuery(query, Rels.columns(query), List.of());
        }
        if (query.getInputs().isEmpty()
                || Rels.expressions(query).stream().anyMatch(RexTrees::isVolatile)) {
            return null;
        }
        DecorrelatedQuery input = of(query.getInput(0));
        return input == null
                ? null
                : switch (query) {
                    case LogicalProject project ->
                            new DecorrelatedQuery(
                                    input.rel,
                                    Lists.map(project.getProjects(), input::read),
                                    input.conditions);
                    case LogicalFilter filter -> input.filter(filter.getCondition());
                    case JoinRel join when join.kind == JoinKind.INNER ->
                            input.join(of(join.getRight()), join.getCondition());
                    case AggregateRel aggregate when !aggregate.keys.isEmpty() ->
                            input.aggregate(aggregate);
                    case SortRel sort -> sort.limits() ? input.limit(sort) : input;
                    default -> null;
                };
    }

    /// Whether a row outside finds one row at most.
    boolean matchesAtMostOnce() {
        return RelProperties.isUnique(
                rel,
                ImmutableBitSet.of(
                        conditions.stream()
                                .filter(condition -> condition.isA(SqlKind.EQUALS))
                                .map(Equality::of)
                                .filter(Objects::nonNull)
                                .map(equality -> RexTrees.columnIndex(equality.inner()))
                                .filter(column -> column >= 0)
                                .toList()));
    }

    private static boolean isCorrelated(RexNode expression) {
        return RexTrees.has(expression, CallKind.Outer.class);
    }

    private RexNode read(RexNode expression) {
        return RexTrees.substitute(expression, outputs);
    }

    private @Nullable DecorrelatedQuery filter(RexNode condition) {
        List<RexNode> terms = Simplifier.conjuncts(read(condition));
        List<RexNode> correlated = Lists.filter(terms, DecorrelatedQuery::isCorrelated);
        return RexTrees.containsAny(correlated, SubqueryRemover::isPending)
                ? null
                : new DecorrelatedQuery(
                        Rels.filter(rel, Lists.filter(terms, term -> !isCorrelated(term))),
                        outputs,
                        Lists.concat(conditions, correlated));
    }

    private @Nullable DecorrelatedQuery join(@Nullable DecorrelatedQuery right, RexNode condition) {
        if (right == null) {
            return null;
        }
        UnaryOperator<RexNode> shift = expression -> RexTrees.shift(expression, Rels.width(rel));
        return new DecorrelatedQuery(
                        Rels.crossJoin(rel, right.rel),
                        Lists.concat(outputs, Lists.map(right.outputs, shift)),
                        Lists.concat(conditions, Lists.map(right.conditions, shift)))
                .filter(condition);
    }

    /// The conditions over `columns`, which gains their inner sides; null unless all are equalities.
    private @Nullable List<RexNode> conditionsOver(
            List<RexNode> columns, Collection<Integer> partition) {
        List<RexNode> result = new ArrayList<>();
        for (RexNode condition : conditions) {
            Equality equality = Equality.of(condition);
            if (!RexTrees.readsColumns(condition)) {
                result.add(condition);
            } else if (equality == null) {
                return null;
            } else {
                int place = Lists.intern(columns, equality.inner());
                partition.add(place);
                result.add(equality.on(Rex.column(place, Rex.type(equality.inner()))));
            }
        }
        return result;
    }

    private @Nullable DecorrelatedQuery aggregate(AggregateRel aggregate) {
        // All groups are computed, also those that nothing asks for, and they must not raise
        // errors.
        if (aggregate.columnsRead().asList().stream()
                .map(outputs::get)
                .anyMatch(value -> isCorrelated(value) || RexTrees.mayFail(value))) {
            return null;
        }
        List<RexNode> columns = new ArrayList<>();
        List<RexNode> lifted = conditionsOver(columns, new HashSet<>());
        if (lifted == null) {
            return null;
        }
        List<RexNode> results = Lists.map(aggregate.keys, key -> keyResult(key, columns));
        int keyCount = columns.size();
        List<AggregateCall> calls =
                Lists.map(
                        aggregate.calls,
                        call ->
                                CallColumns.renumber(
                                        call,
                                        column -> Lists.intern(columns, outputs.get(column))));
        RelNode grouped =
                new AggregateRel(Rels.project(rel, columns), Lists.range(0, keyCount), calls);
        return new DecorrelatedQuery(
                grouped,
                Lists.concat(results, Rels.columns(grouped).subList(keyCount, Rels.width(grouped))),
                lifted);
    }

    private RexNode keyResult(int key, List<RexNode> columns) {
        return RexTrees.constant(outputs.get(key)) != null && !columns.isEmpty()
                ? outputs.get(key)
                : Rex.column(Lists.intern(columns, outputs.get(key)), Rex.type(outputs.get(key)));
    }

    private @Nullable DecorrelatedQuery limit(SortRel sort) {
        List<RexNode> columns = Rels.columns(rel);
        List<Integer> partition = new ArrayList<>();
        List<RexNode> lifted = conditionsOver(columns, partition);
        List<SortKey> order =
                CallColumns.renumber(
                        sort.keys, column -> Lists.intern(columns, outputs.get(column)));
        if (lifted == null
                || Lists.concat(columns, Rels.expressions(sort)).stream()
                        .anyMatch(value -> isCorrelated(value) || RexTrees.mayFail(value))) {
            return null;
        }
        return new DecorrelatedQuery(
                new SortRel(
                                Rels.project(rel, columns),
                                order,
                                sort.offset,
                                sort.count,
                                sort.withTies)
                        .withinEach(partition),
                outputs,
                lifted);
    }
}
