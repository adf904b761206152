package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a statement's expressions are evaluated with.
///
/// @param parameters each a constant, or the error that evaluating it raises
public record Bindings(Environment environment, List<Expr> parameters) {
    /// For immutable expressions without parameters.
    public static final Bindings NONE = new Bindings(Environment.DETACHED, List.of());

    /// Fills in the parameters, and computes each part that is the same for all rows. A part that
    /// fails becomes an [Expr.Raise], since no row may ever reach it. A comparison with a
    /// constant has it on the right.
    public Expr bind(Expr expression) {
        return expression.isDeep() ? DeepStack.call(() -> fold(expression)) : fold(expression);
    }

    private Expr fold(Expr expression) {
        if (expression instanceof Expr.Parameter(int index, SqlType type)) {
            return parameters.get(index) instanceof Expr.Constant(_, var value)
                    ? new Expr.Constant(type, value)
                    : parameters.get(index);
        }
        if (expression.isLeaf()) {
            return expression;
        }
        Expr bound = expression.mapChildren(this::fold);
        if (bound instanceof Expr.Case(var branches, var otherwise, var type)
                && branches.size() == 1
                && branches.getFirst().condition() instanceof Expr.Constant(_, var truth)) {
            Expr chosen = Boolean.TRUE.equals(truth) ? branches.getFirst().result() : otherwise;
            if (chosen.type().equals(type)) {
                return chosen;
            }
        }
        if (Lists.any(bound.children(), Bindings::variesByRow)
                || isVolatileCall(bound)
                || isCounted(bound)) {
            return bound instanceof Expr.Compare(var operator, Expr.Constant constant, var other)
                    ? new Expr.Compare(operator.swapped(), other, constant)
                    : bound;
        }
        try {
            return new Expr.Constant(bound.type(), evaluateOnce(bound));
        } catch (SqlError error) {
            return new Expr.Raise(error.report(), bound.type());
        }
    }

    /// The boxed value of an expression that reads no column.
    public @Nullable Object value(Expr expression) {
        return evaluateOnce(bind(expression));
    }

    public static boolean isVolatile(Expr expression) {
        return expression.contains(Bindings::isVolatileCall);
    }

    /// A call must take as many steps the first time as later.
    private boolean isCounted(Expr bound) {
        return environment.checkpoint() instanceof StepBudget && CodeCalls.isCalledIn(bound);
    }

    private static boolean variesByRow(Expr bound) {
        return !(bound instanceof Expr.Constant
                || bound instanceof Expr.Raise
                || bound instanceof Expr.Code);
    }

    /// A user's function is called only for the rows that reach it, or a recursion would never end.
    static boolean isVolatileCall(Expr expression) {
        return expression instanceof Expr.Call call
                && (RoutineCalls.isOne(call.signature())
                        || Functions.bySignature(call.signature()).volatility()
                                == Volatility.VOLATILE);
    }

    private @Nullable Object evaluateOnce(Expr bound) {
        if (bound instanceof Expr.Constant constant) {
            return constant.value();
        }
        if (bound instanceof Expr.Call call
                && !Lists.any(call.arguments(), argument -> !(argument instanceof Expr.Constant))) {
            return CallEvaluator.callOnce(call, environment);
        }
        return Evaluators.compile(Compiler.forOneRow(environment), bound)
                .evaluate(new Batch(1))
                .get(0);
    }
}
