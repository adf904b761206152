package io.coppice.engine.function;

import io.coppice.engine.plan.Expr;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How a plan calls a user's function that was not inlined: by its oid, which is the first argument.
/// After one for each input comes the name of their collation, unless that is the default one.
public final class RoutineCalls {
    static final String PREFIX = "call_routine_";
    private static final String VALUE = "(variadic any) any";
    private static final String ROWS = "_set(variadic any) setof any";

    private RoutineCalls() {}

    public static FunctionDefinition of(Volatility volatility, boolean asSet) {
        return Functions.bySignature(
                PREFIX
                        + volatility.name().toLowerCase(Locale.ROOT)
                        + (asSet ? "_set" : "")
                        + "(any...)");
    }

    public static boolean isOne(String signature) {
        return signature.startsWith(PREFIX);
    }

    public static boolean isVolatile(Expr node) {
        return node instanceof Expr.Call call
                && isOne(call.signature())
                && Functions.bySignature(call.signature()).volatility() == Volatility.VOLATILE;
    }

    public static boolean isCalledIn(Expr expression) {
        return expression.contains(
                part -> part instanceof Expr.Call call && isOne(call.signature()));
    }

    @SqlFunction(
            value = PREFIX + "immutable" + VALUE,
            volatility = Volatility.IMMUTABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    @SqlFunction(
            value = PREFIX + "stable" + VALUE,
            volatility = Volatility.STABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    @SqlFunction(
            value = PREFIX + "volatile" + VALUE,
            volatility = Volatility.VOLATILE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    public static @Nullable Object value(CallSite site, @Nullable Object[] arguments) {
        return rows(site, arguments).next();
    }

    @SqlFunction(
            value = PREFIX + "immutable" + ROWS,
            volatility = Volatility.IMMUTABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    @SqlFunction(
            value = PREFIX + "stable" + ROWS,
            volatility = Volatility.STABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    @SqlFunction(
            value = PREFIX + "volatile" + ROWS,
            volatility = Volatility.VOLATILE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    public static Iterator<@Nullable Object> rows(CallSite site, @Nullable Object[] arguments) {
        List<@Nullable Object> values =
                Arrays.<@Nullable Object>asList(arguments).subList(1, arguments.length);
        return site.service(RoutineRunner.class)
                .callRoutine(site, (Long) Objects.requireNonNull(arguments[0]), values);
    }
}
