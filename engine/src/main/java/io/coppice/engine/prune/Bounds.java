package io.coppice.engine.prune;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Derives the summary of an expression from those of the columns. Any thread may call it.
@FunctionalInterface
public interface Bounds {
    /// Null if nothing is known.
    @Nullable Summary over(ColumnFacts facts);

    /// @param expression with its parameters bound
    static Bounds of(Expr expression, Environment environment) {
        return switch (expression) {
            case Expr.Column(int index, _) -> facts -> facts.summary(index);
            case Expr.Constant(_, var value) -> {
                Summary one = new Summary(1, value == null ? 1 : 0, value, value, true);
                yield _ -> one;
            }
            case Expr.Relabel(var input, var type)
                    when (type.kind() == TypeKind.BPCHAR)
                            == (input.type().kind() == TypeKind.BPCHAR) ->
                    of(input, environment);
            case Expr.Call call -> ofMonotonic(call, environment);
            default -> _ -> null;
        };
    }

    /// A function that never falls as its one varying argument rises maps bounds to bounds.
    private static Bounds ofMonotonic(Expr.Call call, Environment environment) {
        FunctionDefinition function = Functions.bySignature(call.signature());
        int varying = function.monotonicIn();
        if (varying < 0 || !function.strict()) {
            return _ -> null;
        }
        @Nullable Object[] constants = new Object[call.arguments().size()];
        for (int i = 0; i < constants.length; i++) {
            if (call.arguments().get(i) instanceof Expr.Constant constant) {
                constants[i] = constant.value();
            } else if (i != varying) {
                return _ -> null;
            }
        }
        List<SqlType> types = call.arguments().stream().map(Expr::type).toList();
        Function<Object, @Nullable Object> apply =
                value -> {
                    @Nullable Object[] arguments = constants.clone();
                    arguments[varying] = value;
                    try {
                        return function.invoke(
                                new CallSite(types, call.type(), environment), arguments);
                    } catch (SqlError outOfRange) {
                        return null;
                    }
                };
        Bounds argument = of(call.arguments().get(varying), environment);
        return facts -> {
            Summary input = argument.over(facts);
            if (input == null || input.allNull()) {
                return input;
            }
            // A shortened string may end inside a character.
            if (input.min() == null
                    || input.max() == null
                    || (input.min() instanceof Bytes && !input.exact())) {
                return null;
            }
            Object min = apply.apply(input.min());
            Object max = apply.apply(input.max());
            return min == null || max == null
                    ? null
                    : new Summary(input.rows(), input.nulls(), min, max, false);
        };
    }
}
