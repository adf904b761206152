package io.coppice.coordinator.session;

import io.coppice.engine.collect.Lists;
import io.coppice.sql.ast.Expression;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Replaces the parameters of expressions. It enters no subquery and no SQL/JSON form.
final class ParameterRewriter {
    private final Function<Expression.Parameter, Expression> replacement;
    private boolean complete = true;

    ParameterRewriter(Function<Expression.Parameter, Expression> replacement) {
        this.replacement = replacement;
    }

    /// Whether it has seen every part of the expressions so far. If not, parameters may be left in them.
    boolean isComplete() {
        return complete;
    }

    List<Expression> rewrite(List<Expression> expressions) {
        return Lists.map(expressions, this::rewrite);
    }

    @Nullable Expression rewriteIfAny(@Nullable Expression expression) {
        return expression == null ? null : rewrite(expression);
    }

    Expression rewrite(Expression expression) {
        return switch (expression) {
            case Expression.Parameter parameter -> replacement.apply(parameter);
            case Expression.Literal _,
                    Expression.ColumnRef _,
                    Expression.Star _,
                    Expression.Default _ ->
                    expression;
            case Expression.Operator(var name, var left, var right, boolean inCatalog, int at) ->
                    new Expression.Operator(
                            name, rewriteIfAny(left), rewrite(right), inCatalog, at);
            case Expression.And(var operands, int at) -> new Expression.And(rewrite(operands), at);
            case Expression.Or(var operands, int at) -> new Expression.Or(rewrite(operands), at);
            case Expression.Not(var operand, int at) -> new Expression.Not(rewrite(operand), at);
            case Expression.Is(var operand, var test, boolean negated, int at) ->
                    new Expression.Is(rewrite(operand), test, negated, at);
            case Expression.IsDistinct(var left, var right, boolean negated, int at) ->
                    new Expression.IsDistinct(rewrite(left), rewrite(right), negated, at);
            case Expression.Between range ->
                    new Expression.Between(
                            rewrite(range.operand()),
                            rewrite(range.low()),
                            rewrite(range.high()),
                            range.symmetric(),
                            range.negated(),
                            range.position());
            case Expression.InList(var operand, var values, boolean negated, int at) ->
                    new Expression.InList(rewrite(operand), rewrite(values), negated, at);
            case Expression.QuantifiedArray(var left, var name, boolean all, var array, int at) ->
                    new Expression.QuantifiedArray(rewrite(left), name, all, rewrite(array), at);
            case Expression.Case(var operand, var branches, var otherwise, int at) ->
                    new Expression.Case(
                            rewriteIfAny(operand),
                            Lists.map(branches, this::rewriteBranch),
                            rewriteIfAny(otherwise),
                            at);
            case Expression.Choice(var kind, var arguments, int at) ->
                    new Expression.Choice(kind, rewrite(arguments), at);
            case Expression.Cast(var operand, var type, int at) ->
                    new Expression.Cast(rewrite(operand), type, at);
            case Expression.Collate(var operand, var collation, int at) ->
                    new Expression.Collate(rewrite(operand), collation, at);
            case Expression.Call call
                    when call.over() == null
                            && call.aggregation().equals(Expression.Aggregation.NONE) ->
                    new Expression.Call(
                            call.name(),
                            rewrite(call.arguments()),
                            call.variadic(),
                            call.aggregation(),
                            null);
            case Expression.NamedArgument(var name, var value, int at) ->
                    new Expression.NamedArgument(name, rewrite(value), at);
            case Expression.Keyword(var name, var meaning, var spelling, int at) ->
                    new Expression.Keyword(name, rewrite(meaning), spelling, at);
            case Expression.ArrayConstructor(var elements, int at) ->
                    new Expression.ArrayConstructor(rewrite(elements), at);
            case Expression.RowConstructor(var fields, int at) ->
                    new Expression.RowConstructor(rewrite(fields), at);
            case Expression.Subscript(var operand, var index, int at) ->
                    new Expression.Subscript(rewrite(operand), rewrite(index), at);
            case Expression.Parenthesized(var operand, int at) ->
                    new Expression.Parenthesized(rewrite(operand), at);
            case Expression.Slice(var operand, var lower, var upper, int at) ->
                    new Expression.Slice(
                            rewrite(operand), rewriteIfAny(lower), rewriteIfAny(upper), at);
            case Expression.FieldSelection(var operand, String field, int at) when field != null ->
                    new Expression.FieldSelection(rewrite(operand), field, at);
            default -> {
                complete = false;
                yield expression;
            }
        };
    }

    private Expression.Case.When rewriteBranch(Expression.Case.When branch) {
        return new Expression.Case.When(rewrite(branch.condition()), rewrite(branch.result()));
    }
}
