package io.coppice.engine.function.builtin;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.code.CodeRunner;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import org.jspecify.annotations.Nullable;

/// Runs the bodies that a plan holds. See [CodeCalls].
public final class CodeFunctions {
    private static final String SHAPE = "(variadic any) any";

    private CodeFunctions() {}

    @SqlFunction(value = CodeCalls.PREFIX + "immutable" + SHAPE, strict = false, internal = true)
    @SqlFunction(
            value = CodeCalls.PREFIX + "stable" + SHAPE,
            volatility = Volatility.STABLE,
            strict = false,
            internal = true)
    @SqlFunction(
            value = CodeCalls.PREFIX + "volatile" + SHAPE,
            volatility = Volatility.VOLATILE,
            strict = false,
            internal = true)
    public static @Nullable Object run(CallSite site, @Nullable Object[] arguments) {
        Expr.Code code = (Expr.Code) requireNonNull(arguments[0]);
        return site.memo(code, _ -> new CodeRunner(code, site.environment())).call(arguments);
    }

    /// Decides which triggers fire, so that one plan serves either role.
    @SqlFunction(
            value = "session_is_replica() bool",
            volatility = Volatility.STABLE,
            internal = true)
    public static boolean isReplica(CallSite site) {
        return "replica".equals(site.environment().settings().get("session_replication_role"));
    }
}
