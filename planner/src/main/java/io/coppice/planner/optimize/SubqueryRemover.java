package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// Leaves no subquery and no lateral join. One that reads nothing from outside runs first and becomes a
/// parameter; the others become joins. The outermost goes first, so what it reads is a plain column by
/// the time that those inside it have their turn.
final class SubqueryRemover {
    /// An ANY that may be null is joined more than once, so nesting multiplies the joins.
    private static final int MAX_JOINS = 500;

    private final Function<RelNode, RexNode> runFirst;
    private int joins;

    /// `runFirst` gives the parameter that holds the one value of a query.
    SubqueryRemover(Function<RelNode, RexNode> runFirst) {
        this.runFirst = runFirst;
    }

    RelNode apply(RelNode given) {
        if (given instanceof LateralRel lateral) {
            return apply(lateral(lateral));
        }
        RelNode original =
                given instanceof LogicalFilter filter
                        ? BarrierBounds.computedFirst(filter, runFirst)
                        : given;
        RelNode rel =
                RexTrees.containsAny(
                                Rels.expressions(original),
                                part -> isPending(part) || RexTrees.callsSession(part))
                        ? Rels.mapExpressions(
                                original, expression -> withParameters(expression, original))
                        : original;
        List<RexNode> pending =
                RexTrees.find(Rels.expressions(rel), SubqueryRemover::isInnermostPending);
        if (pending.isEmpty()) {
            return Rels.mapInputs(rel, this::apply);
        }
        if (++joins > MAX_JOINS) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "statement has too many subqueries")
                    .detail("At most %d can be joined.", MAX_JOINS);
        }
        RexNode first = pending.getFirst();
        return apply(
                switch (rel) {
                    case LogicalFilter filter -> filter(filter, first);
                    case LogicalProject project -> {
                        RelNode extended =
                                withValue(project.getInput(), first, project.getProjects());
                        yield Rels.project(
                                extended,
                                Lists.map(
                                        project.getProjects(),
                                        expression -> reading(extended, first, expression)));
                    }
                    case UnnestRel unnest -> {
                        RelNode extended = withValue(unnest.input(), first, unnest.calls);
                        RelNode result =
                                unnest.over(extended, call -> reading(extended, first, call));
                        yield Rels.select(
                                result,
                                Lists.filter(
                                        Lists.range(0, Rels.width(result)),
                                        column -> column != Rels.width(unnest.input())));
                    }
                    case JoinRel join when join.kind == JoinKind.INNER ->
                            Rels.filter(
                                    Rels.crossJoin(join.getLeft(), join.getRight()),
                                    join.getCondition());
                    case JoinRel join when join.kind == JoinKind.FULL -> inTwoParts(join);
                    case JoinRel join ->
                            joinOn(
                                    join.kind,
                                    join.getLeft(),
                                    join.getRight(),
                                    List.of(),
                                    join.getCondition());
                    default ->
                            throw SqlError.unsupported(
                                    "a subquery of a volatile WITH query in LIMIT or OFFSET");
                });
    }

    private static boolean isInnermostPending(RexNode part) {
        return isPending(part)
                && !RexTrees.containsAny(RexTrees.operands(part), SubqueryRemover::isPending);
    }

    static boolean isPending(RexNode node) {
        return RexTrees.callKind(node) instanceof CallKind.Subquery
                || RexTrees.callKind(node) instanceof CallKind.Once;
    }

    /// Also computes on the coordinator, once, what a datanode would have to ask of the session.
    private RexNode withParameters(RexNode expression, RelNode owner) {
        return RexTrees.rewrite(expression, part -> valueRunFirst(part, expression, owner));
    }

    private @Nullable RexNode valueRunFirst(RexNode part, RexNode expression, RelNode owner) {
        if (RexTrees.callKind(part) instanceof CallKind.Subquery(var kind, var written)
                && kind != CallKind.Subquery.Kind.ANY
                && RexTrees.operands(part).isEmpty()) {
            RelNode query =
                    owner instanceof SortRel || Rels.writes(owner) ? unshared(written) : written;
            if (!Rels.containsDeep(query, SharedRel.class::isInstance)) {
                query = onlyIfReached(query, expression, part);
                return kind == CallKind.Subquery.Kind.SCALAR
                        ? runFirst.apply(query)
                        : Rex.isTrue(
                                runFirst.apply(
                                        Rels.project(Rels.limitOne(query), List.of(Rex.TRUE))));
            }
        }
        requireNoEffectsInBranch(expression, part);
        boolean onDatanodes =
                owner instanceof WriteRel
                        || (owner instanceof LogicalFilter
                                && Rels.contains(owner, ScanRel.class::isInstance));
        return onDatanodes
                        && (RexTrees.callsSession(part) || isGuardedCall(part))
                        && RexTrees.isInvariant(part)
                        && RexTrees.isExecutable(part)
                ? runFirst.apply(Rels.project(Rels.unit(owner.getCluster()), List.of(part)))
                : null;
    }

    /// A condition may be what ends a function's recursion, so the call must not run ahead of it.
    private static boolean isGuardedCall(RexNode node) {
        return node.isA(Set.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.OR))
                && RexTrees.callsRoutine(node);
    }

    /// For the same reason, a subquery that calls a function reads no rows if its value will not be used.
    private static RelNode onlyIfReached(RelNode query, RexNode expression, RexNode call) {
        if (!Rels.callsRoutine(query)) {
            return query;
        }
        RexNode reached = Simplifier.simplify(reaches(expression, call));
        if (!reached.equals(Rex.TRUE)
                && RexTrees.isInvariant(reached)
                && RexTrees.isExecutable(reached)) {
            return filterLeaves(query, reached);
        }
        requireNoEffectsInBranch(expression, call);
        return query;
    }

    /// A subquery runs whichever branch is taken, which a function that may write must not.
    private static void requireNoEffectsInBranch(RexNode expression, RexNode call) {
        if (RexTrees.callKind(call) instanceof CallKind.Subquery(_, var query)
                && Rels.callsRoutine(query)
                && Rels.isVolatile(query)
                && RexTrees.contains(expression, node -> hasInBranch(node, call))) {
            throw SqlError.unsupported(
                            "a subquery that calls a volatile function in a branch of CASE or COALESCE")
                    .hint("Call the function without a subquery, or declare it STABLE.");
        }
    }

    private static boolean hasInBranch(RexNode node, RexNode call) {
        return node.isA(Set.of(SqlKind.CASE, SqlKind.COALESCE))
                && RexTrees.contains(node, call::equals)
                && !RexTrees.contains(RexTrees.operand(node, 0), call::equals);
    }

    private static RelNode filterLeaves(RelNode rel, RexNode condition) {
        return rel.getInputs().isEmpty() || CheckRel.isBarrier(rel)
                ? Rels.filter(rel, condition)
                : Rels.mapInputs(rel, input -> filterLeaves(input, condition));
    }

    /// A query that runs first cannot read a shared one, but may compute it again.
    private static RelNode unshared(RelNode rel) {
        return rel instanceof SharedRel reading && !Rels.isVolatile(reading.query.body())
                ? unshared(reading.query.body())
                : Rels.mapInputs(rel, SubqueryRemover::unshared);
    }

    private static RexNode reading(RelNode extended, RexNode call, RexNode expression) {
        return RexTrees.rewrite(
                expression, part -> part.equals(call) ? Rels.lastColumn(extended) : null);
    }

    private static RelNode filter(LogicalFilter filter, RexNode first) {
        List<RexNode> terms = RexTrees.conjuncts(filter.getCondition());
        List<RexNode> rest =
                Lists.filter(terms, term -> RexTrees.contains(term, SubqueryRemover::isPending));
        RelNode input = Rels.filter(filter.getInput(), Lists.except(terms, rest));
        for (RexNode term : rest) {
            RelNode joined = semiJoin(input, term);
            if (joined != null) {
                return Rels.filter(joined, Lists.except(rest, List.of(term)));
            }
        }
        List<RexNode> twoValued = Lists.map(rest, SubqueryRemover::withNullAsFalse);
        if (!twoValued.equals(rest)) {
            return Rels.filter(input, twoValued);
        }
        RelNode extended = withValue(input, first, rest);
        return Rels.trim(
                Rels.filter(extended, reading(extended, first, Rex.and(rest))), Rels.width(input));
    }

    /// Under nothing but AND and OR a filter takes null for false, so ANY is the cheaper EXISTS.
    private static RexNode withNullAsFalse(RexNode term) {
        if (RexTrees.callKind(term) instanceof CallKind.Subquery(var kind, var query)
                && kind == CallKind.Subquery.Kind.ANY) {
            return Rex.call(
                    new CallKind.Subquery(
                            CallKind.Subquery.Kind.EXISTS,
                            Rels.trim(Rels.filter(query, Rels.column(query, 0)), 0)),
                    RexTrees.operands(term),
                    SqlType.BOOL);
        }
        return term.isA(SqlKind.AND) || term.isA(SqlKind.OR)
                ? RexTrees.mapOperands(term, SubqueryRemover::withNullAsFalse)
                : term;
    }

    /// The rows that pass a term which is just EXISTS, ANY or the negation of one.
    private static @Nullable RelNode semiJoin(RelNode input, RexNode term) {
        boolean negated = term.isA(SqlKind.NOT);
        RexNode call = negated ? RexTrees.operand(term, 0) : term;
        List<RexNode> arguments = RexTrees.operands(call);
        if (!(RexTrees.callKind(call) instanceof CallKind.Subquery(var kind, var query))
                || kind == CallKind.Subquery.Kind.SCALAR
                || RexTrees.containsAny(arguments, SubqueryRemover::isPending)
                || RexTrees.isVolatile(call)) {
            return null;
        }
        if (kind == CallKind.Subquery.Kind.ANY
                && negated
                && !Decorrelator.isNeverNull(input, query, arguments)) {
            return null;
        }
        return Decorrelator.join(
                negated ? JoinKind.ANTI : JoinKind.SEMI,
                input,
                kind == CallKind.Subquery.Kind.ANY
                        ? Rels.filter(query, Rels.column(query, 0))
                        : query,
                arguments);
    }

    /// The input's columns, then the value of a call that stands in `expressions`. If the call could raise an error,
    /// the rows that do not reach it, as in an untaken CASE branch, give it nulls for arguments.
    private static RelNode withValue(RelNode input, RexNode call, List<RexNode> expressions) {
        boolean mayFail =
                RexTrees.operands(call).stream().anyMatch(RexTrees::mayFail)
                        || (RexTrees.callKind(call) instanceof CallKind.Subquery subquery
                                && Rels.contains(
                                        subquery.query(), SubqueryRemover::hasFailingExpression));
        RexNode reached = mayFail ? Simplifier.simplify(anyReaches(call, expressions)) : Rex.TRUE;
        return withValue(
                input,
                reached.equals(Rex.TRUE)
                        ? call
                        : RexTrees.mapOperands(
                                call, argument -> Rex.nullUnless(reached, argument)));
    }

    private static RexNode anyReaches(RexNode call, List<RexNode> expressions) {
        return Rex.or(Lists.map(expressions, expression -> reaches(expression, call)));
    }

    private static boolean hasFailingExpression(RelNode node) {
        return Rels.expressions(node).stream().anyMatch(RexTrees::mayFail);
    }

    /// Holds for each row for which evaluating the expression evaluates the call.
    private static RexNode reaches(RexNode expression, RexNode call) {
        if (expression.equals(call) || !RexTrees.contains(expression, call::equals)) {
            return Rex.bool(expression.equals(call));
        }
        List<RexNode> operands = RexTrees.operands(expression);
        boolean choice = expression.isA(SqlKind.CASE);
        RexNode later = reaches(operands.getLast(), call);
        for (int i = operands.size() - (choice ? 3 : 2); i >= 0; i -= choice ? 2 : 1) {
            RexNode operand = operands.get(i);
            RexNode result = choice ? reaches(operands.get(i + 1), call) : Rex.FALSE;
            later =
                    RexTrees.contains(operand, SubqueryRemover::isPending)
                                    || RexTrees.isVolatile(operand)
                            ? Rex.or(reaches(operand, call), result, later)
                            : switch (expression.getKind()) {
                                case CASE, OR -> Rex.ifElse(operand, result, later);
                                case AND -> Rex.ifElse(Rex.not(operand), Rex.FALSE, later);
                                case COALESCE -> Rex.and(Rex.isNull(operand), later);
                                default -> later;
                            };
        }
        return later;
    }

    private static RelNode withValue(RelNode input, RexNode call) {
        if (!(RexTrees.callKind(call) instanceof CallKind.Subquery(var kind, var query))) {
            return Rels.extend(input, RexTrees.operands(call));
        }
        List<RexNode> columns = Rels.columns(input);
        List<RexNode> arguments =
                Lists.map(RexTrees.operands(call), argument -> computedOnce(argument, columns));
        RelNode left = Rels.project(input, columns);
        RelNode result =
                switch (kind) {
                    case SCALAR -> Decorrelator.scalar(left, query, arguments);
                    case EXISTS -> Decorrelator.join(JoinKind.MARK, left, query, arguments);
                    case ANY -> Decorrelator.any(left, query, arguments);
                };
        return Rels.project(result, Lists.append(Rels.columns(input), Rels.lastColumn(result)));
    }

    private static RexNode computedOnce(RexNode argument, List<RexNode> columns) {
        return RexTrees.isVolatile(argument)
                ? Rex.column(Lists.intern(columns, argument), Rex.type(argument))
                : argument;
    }

    private static RelNode lateral(LateralRel lateral) {
        return lateral.kind == JoinKind.INNER
                ? Rels.filter(
                        Decorrelator.join(
                                JoinKind.INNER, lateral.input(), lateral.right, lateral.arguments),
                        lateral.condition)
                : joinOn(
                        lateral.kind,
                        lateral.input(),
                        lateral.right,
                        lateral.arguments,
                        lateral.condition);
    }

    /// Makes the condition a filter of the right side, which reads the left row as further arguments.
    private static RelNode joinOn(
            JoinKind kind,
            RelNode left,
            RelNode right,
            List<RexNode> arguments,
            RexNode condition) {
        List<RexNode> both =
                Lists.concat(
                        Lists.generate(
                                Rels.width(left),
                                i -> Rex.outer(arguments.size() + i, Rels.types(left).get(i))),
                        Rels.columns(right));
        return Decorrelator.join(
                kind,
                left,
                Rels.filter(right, RexTrees.substitute(condition, both)),
                Lists.concat(arguments, Rels.columns(left)));
    }

    /// A full join is a left join, and the right rows that have no match.
    private static RelNode inTwoParts(JoinRel join) {
        Supplier<RelNode> left = Rels.readable("left", join.getLeft());
        Supplier<RelNode> right = Rels.readable("right", join.getRight());
        RelNode unmatched =
                new JoinRel(
                        JoinKind.ANTI,
                        right.get(),
                        left.get(),
                        RexTrees.renumber(
                                join.getCondition(),
                                Rels.swapping(join.leftWidth(), Rels.width(join.getRight()))));
        return Rels.unionAll(
                List.of(
                        new JoinRel(JoinKind.LEFT, left.get(), right.get(), join.getCondition()),
                        Rels.project(
                                unmatched,
                                Lists.concat(
                                        Lists.map(Rels.types(join.getLeft()), Rex::nullOf),
                                        Rels.columns(unmatched)))));
    }
}
