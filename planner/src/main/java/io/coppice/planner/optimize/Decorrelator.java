package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnnestRel;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/// Joins rows with a query that is a function of them. `arguments` read the left row, and the query
/// reads them as outer values. Each result starts with the left row's columns.
///
/// Where the query's use of its arguments can be [DecorrelatedQuery] into a join condition, it is. Otherwise the query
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
        DecorrelatedQuery lifted = DecorrelatedQuery.of(right);
        return lifted != null
                ? join(kind, left, lifted, arguments)
                : ArgumentDomain.join(kind, left, right, arguments);
    }

    private static RelNode join(
            JoinKind kind, RelNode left, DecorrelatedQuery right, List<RexNode> arguments) {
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
                                joinedOutputs(kind, left, right, arguments, join)));
    }

    private static List<RexNode> joinedOutputs(
            JoinKind kind,
            RelNode left,
            DecorrelatedQuery right,
            List<RexNode> arguments,
            JoinRel join) {
        return Lists.map(
                right.outputs(), output -> joinedOutput(output, kind, left, arguments, join));
    }

    private static RexNode joinedOutput(
            RexNode output, JoinKind kind, RelNode left, List<RexNode> arguments, JoinRel join) {
        RexNode value = beside(left, output, arguments);
        return kind == JoinKind.INNER || RexTrees.columnIndex(output) >= 0
                ? value
                : Rex.nullUnless(Rels.lastColumn(join), value);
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
        DecorrelatedQuery lifted = isOneRow(query) ? null : DecorrelatedQuery.of(query);
        if (RelProperties.hasAtMostOneRow(query)
                || (lifted != null && lifted.matchesAtMostOnce())) {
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
        RexNode onlyValue =
                Rex.caseOf(
                        List.of(
                                Rex.equal(count, Rex.int8(1)),
                                RexTrees.renumber(value, read::indexOf),
                                Rex.equal(count, Rex.int8(0)),
                                Rex.nullOf(type),
                                tooMany),
                        type);
        return attach(left, Rels.project(counted, List.of(onlyValue)), arguments);
    }

    /// Adds the OR of the query's one column over its rows, perhaps after columns of no use.
    static RelNode any(RelNode left, RelNode query, List<RexNode> arguments) {
        if (isNeverNull(left, query, arguments)) {
            return join(JoinKind.MARK, left, Rels.filter(query, Rels.column(query, 0)), arguments);
        }
        DecorrelatedQuery lifted = DecorrelatedQuery.of(query);
        List<RexNode> terms =
                lifted == null ? List.of() : RexTrees.conjuncts(lifted.outputs().getFirst());
        List<JoinKey> keys =
                terms.stream()
                        .filter(Decorrelator::isCorrelatingEquality)
                        .map(term -> beside(left, term, arguments))
                        .flatMap(term -> Stream.ofNullable(JoinKey.of(term, Rels.width(left))))
                        .toList();
        if (lifted == null || keys.isEmpty() || keys.size() < terms.size()) {
            return attach(left, strongestOf(query), arguments);
        }
        RexNode equal = beside(left, Rex.and(terms), arguments);
        return keys.size() == 1 && lifted.conditions().isEmpty()
                ? new JoinRel(JoinKind.MARK_IN, left, lifted.rel(), equal)
                : in(
                        left,
                        lifted.rel(),
                        beside(left, Rex.and(lifted.conditions()), arguments),
                        equal,
                        keys);
    }

    private static boolean isCorrelatingEquality(RexNode term) {
        return term.isA(SqlKind.EQUALS)
                && DecorrelatedQuery.Equality.of(term) != null
                && !RexTrees.contains(term, SubqueryRemover::isPending);
    }

    /// One row with the OR of a boolean column, in which null ranks between false and true.
    private static RelNode strongestOf(RelNode query) {
        RexNode rank =
                Rex.coalesce(
                        List.of(
                                Rex.invoke(
                                        "*(int4,int4)",
                                        Rex.invoke("cast(bool->int4)", Rels.column(query, 0)),
                                        Rex.int4(2)),
                                Rex.int4(1)),
                        SqlType.INT4);
        RelNode strongest =
                new AggregateRel(
                        Rels.project(query, List.of(rank)),
                        List.of(),
                        List.of(AggregateCall.of(AggregateCall.MAX, List.of(0), SqlType.INT4)));
        RexNode best =
                Rex.coalesce(Lists.append(Rels.columns(strongest), Rex.int4(0)), SqlType.INT4);
        return Rels.project(
                strongest,
                List.of(
                        Rex.nullUnless(
                                Rex.not(Rex.equal(best, Rex.int4(1))),
                                Rex.equal(best, Rex.int4(2)))));
    }

    /// IN by hash. The answer can be null only through a row that has a null, so only such rows, of either side,
    /// are compared with all of the other.
    private static RelNode in(
            RelNode left, RelNode right, RexNode related, RexNode equal, List<JoinKey> keys) {
        int leftWidth = Rels.width(left);
        RexNode unknown = Rex.and(related, Rex.isNull(equal));
        Supplier<RelNode> tagged =
                Rels.readable("candidates", Rels.extend(right, List.of(Rex.TRUE)));
        RexNode leftHasNull =
                Rex.equal(
                        Rex.or(Lists.map(keys, key -> Rex.isNull(key.left()))),
                        RexTrees.shift(Rels.lastColumn(tagged.get()), leftWidth));
        RexNode rightHasNull =
                RexTrees.shift(Rex.or(Lists.map(keys, key -> Rex.isNull(key.right()))), leftWidth);
        RelNode marked = left;
        for (RexNode condition :
                List.of(
                        Rex.and(related, equal),
                        Rex.and(leftHasNull, unknown),
                        Rex.and(rightHasNull, unknown))) {
            int marks = Rels.width(marked) - leftWidth;
            marked =
                    new JoinRel(
                            JoinKind.MARK,
                            marked,
                            tagged.get(),
                            RexTrees.renumber(
                                    condition,
                                    column -> column < leftWidth ? column : column + marks));
        }
        RexNode maybe =
                Rex.or(Rels.column(marked, leftWidth + 1), Rels.column(marked, leftWidth + 2));
        return Rels.extend(
                marked,
                List.of(
                        Rex.or(
                                Rels.column(marked, leftWidth),
                                Rex.and(maybe, Rex.nullOf(SqlType.BOOL)))));
    }

    /// Whether the comparison of an ANY query is true or false for every pair of rows.
    static boolean isNeverNull(RelNode left, RelNode query, List<RexNode> arguments) {
        return query instanceof LogicalProject project
                && RelProperties.isNeverNull(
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
                            Lists.concat(Rels.columns(left), allBeside(left, arguments, project)));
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
                List<RexNode> results =
                        Rels.columns(joined).subList(Rels.width(left) + 1, Rels.width(joined));
                yield Rels.project(
                        joined,
                        Lists.concat(Rels.columns(left), aggregate.orValuesOfNoRows(results)));
            }
            default -> Rels.crossJoin(left, query);
        };
    }

    private static List<RexNode> allBeside(
            RelNode left, List<RexNode> arguments, LogicalProject project) {
        return Lists.map(project.getProjects(), expression -> beside(left, expression, arguments));
    }
}
