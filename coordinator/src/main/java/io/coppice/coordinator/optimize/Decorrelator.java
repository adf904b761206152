package io.coppice.coordinator.optimize;

import io.coppice.coordinator.algebra.AggregateRel;
import io.coppice.coordinator.algebra.JoinKey;
import io.coppice.coordinator.algebra.JoinRel;
import io.coppice.coordinator.algebra.Lists;
import io.coppice.coordinator.algebra.Rels;
import io.coppice.coordinator.algebra.Rex;
import io.coppice.coordinator.algebra.RexTrees;
import io.coppice.coordinator.algebra.SortRel;
import io.coppice.coordinator.algebra.UnnestRel;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/// Joins rows with a query that is a function of them. `arguments` read the left row, and the query
/// reads them as outer values. Each result starts with the left row's columns.
///
/// Where the query's use of its arguments can be [Lifted] into a join condition, it is. Otherwise the query
/// runs once over the [ArgumentDomain] of all the arguments.
final class Decorrelator {
    private Decorrelator() {}

    static RelNode join(JoinKind kind, RelNode left, RelNode query, List<RexNode> arguments) {
        boolean givesRows = kind == JoinKind.INNER || kind == JoinKind.LEFT;
        if (givesRows && isOneRow(query)) {
            return attach(left, query, arguments);
        }
        if (kind == JoinKind.INNER && isFunctionCall(query)) {
            return attach(left, query, arguments);
        }
        RelNode right = givesRows ? query : forExistence(query);
        Lifted lifted = Lifted.of(right);
        return lifted != null
                ? join(kind, left, lifted, arguments)
                : ArgumentDomain.join(kind, left, right, arguments);
    }

    private static RelNode join(
            JoinKind kind, RelNode left, Lifted right, List<RexNode> arguments) {
        RelNode marked =
                kind == JoinKind.LEFT ? Rels.extend(right.rel(), List.of(Rex.TRUE)) : right.rel();
        JoinRel join =
                new JoinRel(
                        kind, left, marked, beside(left, Rex.and(right.conditions()), arguments));
        return !join.givesRightColumns()
                ? join
                : Rels.project(
                        join,
                        Lists.concat(
                                Rels.columns(left),
                                Lists.map(
                                        right.outputs(),
                                        output -> {
                                            RexNode value = beside(left, output, arguments);
                                            return kind == JoinKind.INNER
                                                            || RexTrees.columnIndex(output) >= 0
                                                    ? value
                                                    : Rex.nullUnless(Rels.lastColumn(join), value);
                                        })));
    }

    /// An expression of the query, over a row that starts with the left one.
    private static RexNode beside(RelNode left, RexNode expression, List<RexNode> arguments) {
        return RexTrees.substituteOuter(RexTrees.shift(expression, Rels.width(left)), arguments);
    }

    /// Without what cannot change whether there is a row.
    private static RelNode forExistence(RelNode query) {
        return switch (query) {
            case LogicalProject project -> forExistence(project.getInput());
            case SortRel sort
                    when RexTrees.isNullConstant(sort.offset)
                            && RexTrees.constant(sort.count) instanceof Expr.Constant(_, Long count)
                            && count > 0 ->
                    forExistence(sort.input());
            case AggregateRel aggregate when !aggregate.keys.isEmpty() ->
                    forExistence(aggregate.input());
            default -> query;
        };
    }

    /// Adds the query's one value, or null. A second row is an error only where the value is used.
    static RelNode scalar(RelNode left, RelNode query, List<RexNode> arguments) {
        Lifted lifted = isOneRow(query) ? null : Lifted.of(query);
        if (Facts.hasAtMostOneRow(query) || (lifted != null && lifted.matchesAtMostOnce())) {
            return join(JoinKind.LEFT, left, query, arguments);
        }
        RelNode rows = query instanceof LogicalProject project ? project.getInput() : query;
        RexNode value =
                query instanceof LogicalProject project
                        ? project.getProjects().getFirst()
                        : Rels.column(query, 0);
        ImmutableBitSet read = RexTrees.columns(value);
        List<AggregateCall> calls =
                Lists.map(
                        read.asList(),
                        column ->
                                AggregateCall.of(
                                        AggregateCall.ANY_VALUE,
                                        List.of(column),
                                        Rels.types(rows).get(column)));
        RelNode counted =
                new AggregateRel(
                        rows,
                        List.of(),
                        Lists.append(
                                calls,
                                AggregateCall.of(AggregateCall.COUNT, List.of(), SqlType.INT8)));
        RexNode count = Rels.lastColumn(counted);
        SqlType type = Rex.type(value);
        RexNode tooMany =
                Rex.raise(
                        SqlError.of(
                                SqlState.CARDINALITY_VIOLATION,
                                "more than one row returned by a subquery used as an expression"),
                        type);
        return attach(
                left,
                Rels.project(
                        counted,
                        List.of(
                                Rex.caseOf(
                                        List.of(
                                                Rex.equal(count, Rex.int8(1)),
                                                RexTrees.renumber(value, read::indexOf),
                                                Rex.equal(count, Rex.int8(0)),
                                                Rex.nullOf(type),
                                                tooMany),
                                        type))),
                arguments);
    }

    /// Adds the OR of the query's one column over its rows, perhaps after columns of no use.
    static RelNode any(RelNode left, RelNode query, List<RexNode> arguments) {
        RexNode holds = Rels.column(query, 0);
        if (isNeverNull(left, query, arguments)) {
            return join(JoinKind.MARK, left, Rels.filter(query, holds), arguments);
        }
        Lifted lifted = Lifted.of(query);
        if (lifted != null
                && lifted.conditions().isEmpty()
                && RexTrees.isExecutable(beside(left, lifted.outputs().getFirst(), arguments))) {
            RexNode comparison = beside(left, lifted.outputs().getFirst(), arguments);
            if (comparison.isA(SqlKind.EQUALS)
                    && JoinKey.of(comparison, Rels.width(left)) != null
                    && Lifted.Equality.of(lifted.outputs().getFirst()) != null) {
                return new JoinRel(JoinKind.MARK_IN, left, lifted.rel(), comparison);
            }
        }
        RelNode both =
                join(
                        JoinKind.MARK,
                        join(JoinKind.MARK, left, Rels.filter(query, holds), arguments),
                        Rels.filter(query, Rex.isNull(holds)),
                        arguments);
        return Rels.extend(
                both,
                List.of(
                        Rex.or(
                                Rels.column(both, Rels.width(left)),
                                Rex.and(Rels.lastColumn(both), Rex.nullOf(SqlType.BOOL)))));
    }

    /// Whether the comparison of an ANY query is true or false for every pair of rows.
    static boolean isNeverNull(RelNode left, RelNode query, List<RexNode> arguments) {
        return query instanceof LogicalProject project
                && Facts.isNeverNull(
                        new JoinRel(JoinKind.INNER, left, project.getInput(), Rex.TRUE),
                        beside(left, project.getProjects().getFirst(), arguments));
    }

    private static boolean isOneRow(RelNode query) {
        return query instanceof LogicalProject project
                ? isOneRow(project.getInput())
                : Rels.isUnit(query)
                        || (query instanceof AggregateRel aggregate && aggregate.keys.isEmpty());
    }

    private static boolean isFunctionCall(RelNode query) {
        return query instanceof LogicalProject project
                ? isFunctionCall(project.getInput())
                : query instanceof UnnestRel unnest
                        && (isOneRow(unnest.input()) || isFunctionCall(unnest.input()));
    }

    /// Runs a query of one row, or a function call, directly on each left row.
    private static RelNode attach(RelNode left, RelNode query, List<RexNode> arguments) {
        return switch (query) {
            case LogicalProject project ->
                    Rels.project(
                            attach(left, project.getInput(), arguments),
                            Lists.concat(
                                    Rels.columns(left),
                                    Lists.map(
                                            project.getProjects(),
                                            expression -> beside(left, expression, arguments))));
            case UnnestRel unnest ->
                    unnest.over(
                            attach(left, unnest.input(), arguments),
                            call -> beside(left, call, arguments));
            case AggregateRel aggregate when Rels.isCorrelated(aggregate) -> {
                // Grouped by a constant it has no row for no input, so the join supplies that row.
                RelNode input = Rels.extend(aggregate.input(), List.of(Rex.TRUE));
                RelNode joined =
                        join(
                                JoinKind.LEFT,
                                left,
                                new AggregateRel(
                                        input,
                                        List.of(Rels.width(aggregate.input())),
                                        aggregate.calls),
                                arguments);
                yield Rels.project(
                        joined,
                        Lists.concat(
                                Rels.columns(left),
                                aggregate.orValuesOfNoRows(
                                        Rels.columns(joined)
                                                .subList(
                                                        Rels.width(left) + 1,
                                                        Rels.width(joined)))));
            }
            default -> Rels.crossJoin(left, query);
        };
    }
}
