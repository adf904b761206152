package io.coppice.coordinator.system.function;

import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.print.Literals;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.describe.NameScope;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Functions that give a function's definition. An oid that names none gives null.
public final class RoutineFunctions {
    private RoutineFunctions() {}

    @SqlFunction(
            value = "pg_get_functiondef(oid) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String definition(CallSite site, long oid) {
        Optional<RoutinePrinter> printer = printer(site, oid);
        if (printer.isPresent() && printer.get().routine().isAggregate()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "\"%s\" is an aggregate function",
                    printer.get().routine().name());
        }
        if (printer.isPresent() && oid < Entry.FIRST_USER_OID) {
            throw SqlError.unsupported("the definition of a built-in function");
        }
        return printer.map(each -> each.definition(RoutineFunctions::settingValue)).orElse(null);
    }

    private static String settingValue(Routine.Setting setting) {
        return String.join(
                ", ", Lists.map(Settings.parts(setting.name(), setting.value()), Literals::quoted));
    }

    @SqlFunction(
            value = "pg_get_function_arguments(oid) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String arguments(CallSite site, long oid) {
        return printer(site, oid).map(each -> each.arguments(true)).orElse(null);
    }

    @SqlFunction(
            value = "pg_get_function_identity_arguments(oid) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String identityArguments(CallSite site, long oid) {
        return printer(site, oid).map(each -> each.arguments(false)).orElse(null);
    }

    @SqlFunction(
            value = "pg_get_function_result(oid) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String result(CallSite site, long oid) {
        return printer(site, oid).map(RoutinePrinter::result).orElse(null);
    }

    @SqlFunction(
            value = "pg_get_function_sqlbody(oid) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String body(CallSite site, long oid) {
        return printer(site, oid).map(RoutinePrinter::boundBody).orElse(null);
    }

    @SqlFunction(
            value = "pg_get_function_arg_default(oid, int4) text",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable String defaultOf(CallSite site, long oid, long number) {
        return printer(site, oid)
                .filter(each -> number >= 1 && number <= each.routine().parameters().size())
                .map(each -> each.defaultOf(each.routine().parameters().get((int) number - 1)))
                .orElse(null);
    }

    @SqlFunction(
            value = "pg_function_is_visible(oid) bool",
            volatility = Volatility.STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean isVisible(CallSite site, long oid) {
        return printer(site, oid)
                .map(each -> oid < Entry.FIRST_USER_OID || each.naming().isVisible(oid))
                .orElse(null);
    }

    private static Optional<RoutinePrinter> printer(CallSite site, long oid) {
        PlanningContext context = NameScope.of(site).planning();
        return Routines.find(context.catalog(), oid)
                .map(row -> new RoutinePrinter(new NameResolver(context).naming(), row.routine()));
    }
}
