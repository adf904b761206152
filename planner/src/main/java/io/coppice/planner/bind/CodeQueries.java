package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Instruction;
import io.coppice.engine.plan.QueryStage;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnnestRel;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;

/// Turns a subquery over set-returning functions into the call of a body of its own, which has its [QueryStage]s.
/// It fails with [CodeVariables#unsuited] at a table, a join, a window and the like.
final class CodeQueries {
    private static final int MAX_STAGES = 20;

    private final BindContext body;
    private final List<RexNode> outerValues;
    private final int levels;

    /// What the stages read as parameters: outer values, and the variables of the enclosing body.
    private final List<RexNode> arguments = new ArrayList<>();

    private CodeQueries(BindContext body, List<RexNode> outerValues, int levels) {
        this.body = body;
        this.outerValues = outerValues;
        this.levels = levels;
    }

    /// The expression without subqueries. Only a body that a table keeps may have any: a plan's own are faster.
    ///
    /// @param levels how deep their expressions may be
    static RexNode embed(RexNode value, BindContext body, int levels) {
        RexNode node = RexTrees.mapOperands(value, operand -> embed(operand, body, levels - 1));
        if (!(RexTrees.callKind(node) instanceof CallKind.Subquery subquery)) {
            return node;
        }
        if (!KeptRoutines.includeCallerOf(body)) {
            throw CodeVariables.unsuited();
        }
        // The records of a body and its stages take the room of a few levels.
        return new CodeQueries(body, RexTrees.operands(node), levels - 5)
                .call(asScalar(subquery), Rex.type(node));
    }

    private static RelNode asScalar(CallKind.Subquery subquery) {
        RelNode rows = subquery.query();
        return switch (subquery.kind()) {
            case SCALAR -> rows;
            case EXISTS -> {
                RelNode count =
                        aggregate(
                                rows,
                                AggregateCall.of(AggregateCall.COUNT, List.of(), SqlType.INT8));
                yield Rels.project(
                        count,
                        List.of(
                                Rex.compare(
                                        Comparison.GREATER, Rels.column(count, 0), Rex.int8(0))));
            }
            case ANY -> anyOf(rows);
        };
    }

    /// True ranks above null, and null above false.
    private static RelNode anyOf(RelNode rows) {
        RexNode truth = Rels.column(rows, 0);
        RexNode rank =
                Rex.ifElse(
                        Rex.isNull(truth),
                        Rex.int8(1),
                        Rex.ifElse(truth, Rex.int8(2), Rex.int8(0)));
        RelNode top =
                aggregate(
                        Rels.project(rows, List.of(rank)),
                        AggregateCall.of(AggregateCall.MAX, List.of(0), SqlType.INT8));
        RexNode highest = Rex.coalesce(List.of(Rels.column(top, 0), Rex.int8(0)), SqlType.INT8);
        RexNode isKnown = Rex.compare(Comparison.NOT_EQUAL, highest, Rex.int8(1));
        return Rels.project(top, List.of(Rex.nullUnless(isKnown, Rex.equal(highest, Rex.int8(2)))));
    }

    private static RelNode aggregate(RelNode rows, AggregateCall call) {
        return new AggregateRel(rows, List.of(), List.of(call));
    }

    private RexNode call(RelNode query, SqlType type) {
        List<QueryStage> stages = new ArrayList<>();
        for (RelNode rel = query; !Rels.isUnit(rel); rel = rel.getInput(0)) {
            if (stages.size() == MAX_STAGES) {
                throw CodeVariables.unsuited();
            }
            stages.addFirst(stageOf(rel));
        }
        Expr.Code code =
                new Expr.Code(
                        body.callers.getLast(),
                        "",
                        false,
                        arguments.size(),
                        List.of(new Instruction.ReturnQuery(stages)));
        return Rex.invoke(
                CodeCalls.of(EmbeddedCalls.volatilityOf(code)),
                Lists.concat(List.of(Rex.leaf(code)), arguments),
                type);
    }

    private QueryStage stageOf(RelNode rel) {
        return switch (rel) {
            case LogicalProject project ->
                    new QueryStage.Compute(Lists.map(project.getProjects(), this::lower));
            case LogicalFilter filter -> new QueryStage.Keep(lower(filter.getCondition()));
            case UnnestRel unnest ->
                    new QueryStage.Expand(
                            Lists.map(unnest.calls, this::setCall), unnest.ordinality);
            case AggregateRel group
                    when group.calls.stream().allMatch(call -> suits(call, group.getInput(0))) ->
                    new QueryStage.Group(group.keys, group.calls);
            case SortRel sort when !sort.withTies ->
                    new QueryStage.Order(
                            sort.keys,
                            rowCount(sort.offset, 0),
                            rowCount(sort.count, Long.MAX_VALUE));
            default -> throw CodeVariables.unsuited();
        };
    }

    private Expr setCall(RexNode call) {
        if (!RexTrees.returnsSet(call) || RexTrees.needsSession(call)) {
            throw CodeVariables.unsuited();
        }
        return new Expr.Call(
                requireNonNull(RexTrees.function(call)).signature(),
                Lists.map(RexTrees.operands(call), this::lower),
                Rex.type(call));
    }

    /// A user's type may change, and nothing would change it in the call. JSON is made from the text of its values.
    private static boolean suits(AggregateCall call, RelNode input) {
        if (call.type().contains(SqlType::isUserDefined)) {
            return false;
        }
        boolean printsForSession =
                call.signature().startsWith("json")
                        && Lists.any(
                                call.arguments(),
                                column ->
                                        Rels.types(input)
                                                .get(column)
                                                .contains(EmbeddedCalls::textMayChange));
        return call.isBuiltIn()
                || !(printsForSession
                        || Functions.aggregateBySignature(call.signature()).withinGroup());
    }

    private static long rowCount(RexNode value, long ifNull) {
        Expr.Constant constant = RexTrees.constant(Simplifier.simplify(value));
        long count = constant != null && constant.value() instanceof Long given ? given : ifNull;
        if (constant == null || count < 0) {
            throw CodeVariables.unsuited();
        }
        return count;
    }

    private Expr lower(RexNode value) {
        return CodeVariables.lower(
                RexTrees.rewrite(
                        embed(value, body, levels),
                        part ->
                                switch (RexTrees.callKind(part)) {
                                    case CallKind.Outer(int index) ->
                                            parameter(outerValues.get(index));
                                    case CallKind.Leaf(Expr.Parameter _) -> parameter(part);
                                    case null, default -> null;
                                }),
                levels);
    }

    private RexNode parameter(RexNode argument) {
        return Rex.leaf(new Expr.Parameter(Lists.intern(arguments, argument), Rex.type(argument)));
    }
}
