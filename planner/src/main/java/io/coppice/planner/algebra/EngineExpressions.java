package io.coppice.planner.algebra;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/// Translates between Calcite's expressions and the engine's.
public final class EngineExpressions {
    private EngineExpressions() {}

    /// The expression must be [RexTrees#isExecutable].
    public static Expr lower(RexNode node) {
        SqlType type = Rex.type(node);
        if (node instanceof RexInputRef column) {
            return new Expr.Column(column.getIndex(), type);
        }
        List<Expr> operands = Lists.map(RexTrees.operands(node), EngineExpressions::lower);
        return switch (RexTrees.callKind(node)) {
            case null -> lowerLogical(node, operands, type);
            case CallKind.Leaf(var expr) -> expr;
            case CallKind.Invoke(var function) ->
                    new Expr.Call(function.signature(), operands, type);
            case CallKind.Relabel _ -> new Expr.Relabel(operands.getFirst(), type);
            case CallKind.InList _ ->
                    new Expr.In(
                            operands.getFirst(), List.copyOf(operands.subList(1, operands.size())));
            case CallKind.Once _ -> operands.getFirst();
            case CallKind.Outer _,
                    CallKind.Subquery _,
                    CallKind.Aggregate _,
                    CallKind.Windowed _,
                    CallKind.DirectArgument _,
                    CallKind.GroupingMask _ ->
                    throw new IllegalStateException("Not planned: " + node);
        };
    }

    private static Expr lowerLogical(RexNode node, List<Expr> operands, SqlType type) {
        Expr first = operands.getFirst();
        return switch (node.getKind()) {
            case AND -> new Expr.And(operands);
            case OR -> new Expr.Or(operands);
            case NOT -> first instanceof Expr.Not(var inner) ? inner : new Expr.Not(first);
            case IS_NULL -> new Expr.IsNull(first);
            case IS_NOT_NULL -> new Expr.Not(new Expr.IsNull(first));
            case IS_NOT_DISTINCT_FROM -> new Expr.Not(new Expr.IsDistinct(first, operands.get(1)));
            case COALESCE -> new Expr.Coalesce(operands, type);
            case CASE ->
                    new Expr.Case(
                            Lists.generate(operands.size() / 2, i -> branchAt(i, operands)),
                            operands.getLast(),
                            type);
            default ->
                    new Expr.Compare(
                            requireNonNull(RexTrees.comparison(node)), first, operands.get(1));
        };
    }

    private static Expr.When branchAt(int i, List<Expr> operands) {
        return new Expr.When(operands.get(2 * i), operands.get(2 * i + 1));
    }

    /// Reads a stored expression back. `column` supplies what each column's index stands for.
    public static RexNode lift(Expr expr, IntFunction<RexNode> column) {
        List<RexNode> operands = Lists.map(expr.children(), child -> lift(child, column));
        return switch (expr) {
            case Expr.Column(int index, _) -> column.apply(index);
            case Expr.Constant _, Expr.Parameter _, Expr.Raise _, Expr.Code _ -> Rex.leaf(expr);
            case Expr.Call call ->
                    Rex.invoke(Functions.bySignature(call.signature()), operands, call.type());
            case Expr.Relabel _ -> Rex.relabel(operands.getFirst(), expr.type());
            case Expr.Compare compare ->
                    Rex.compare(compare.operator(), operands.get(0), operands.get(1));
            case Expr.IsDistinct _ -> Rex.not(Rex.notDistinct(operands.get(0), operands.get(1)));
            case Expr.IsNull _ -> Rex.isNull(operands.getFirst());
            case Expr.In _ -> Rex.in(operands.getFirst(), operands.subList(1, operands.size()));
            case Expr.And _ -> Rex.and(operands);
            case Expr.Or _ -> Rex.or(operands);
            case Expr.Not _ -> Rex.not(operands.getFirst());
            case Expr.Case _ -> Rex.caseOf(operands, expr.type());
            case Expr.Coalesce _ -> Rex.coalesce(operands, expr.type());
        };
    }
}
