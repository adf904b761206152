package io.coppice.engine.function;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import java.util.Locale;
import java.util.function.Predicate;

/// How a plan calls a user's function whose body it holds: the first argument is an [Expr.Code].
public final class CodeCalls {
    public static final String PREFIX = "run_code_";

    private CodeCalls() {}

    public static FunctionDefinition of(Volatility volatility) {
        return Functions.bySignature(
                PREFIX + volatility.name().toLowerCase(Locale.ROOT) + "(any...)");
    }

    public static boolean isOne(String signature) {
        return signature.startsWith(PREFIX);
    }

    public static boolean isCalledIn(Expr expression) {
        return expression.contains(Expr.Code.class::isInstance);
    }

    /// Whether any part of an expression passes `test`, counting those in the bodies that it holds.
    public static boolean reaches(Expr expression, Predicate<Expr> test) {
        return expression.contains(
                part ->
                        test.test(part)
                                || (part instanceof Expr.Code code
                                        && Lists.any(
                                                code.expressions(), each -> reaches(each, test))));
    }
}
