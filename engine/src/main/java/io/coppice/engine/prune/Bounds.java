package io.coppice.engine.prune;

import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.TypeKind;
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
            case Expr.Call call -> new CallBounds(call, environment).derive();
            default -> _ -> null;
        };
    }
}
