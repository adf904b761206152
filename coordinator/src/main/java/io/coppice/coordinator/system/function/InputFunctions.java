package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.Privilege;
import io.coppice.coordinator.system.describe.NameScope;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.builtin.DomainConstraints;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.StoredFunctions;
import io.coppice.sql.parser.Parser;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Tells whether a text is a value of any type, and why not.
public final class InputFunctions {
    private record Check(SqlType type, DomainConstraints domains) {}

    private InputFunctions() {}

    /// Stands for `pg_input_is_valid` where the type may need the catalog.
    @SqlFunction(
            value = "input_is_valid(text, text) bool",
            volatility = STABLE,
            coordinatorOnly = true,
            internal = true)
    public static boolean isValid(CallSite site, Bytes text, String typeName) {
        return failureOf(site, text, typeName) == null;
    }

    @SqlFunction(
            value =
                    "pg_input_error_info(text, text) setof (message text, detail text, hint text, sql_error_code text)",
            strict = false,
            volatility = STABLE,
            coordinatorOnly = true)
    public static Iterator<Object[]> errorInfo(
            CallSite site, @Nullable Bytes text, @Nullable String typeName) {
        SqlError error = text == null || typeName == null ? null : failureOf(site, text, typeName);
        return List.<Object[]>of(error == null ? new Object[4] : rowOf(error)).iterator();
    }

    private static Object[] rowOf(SqlError error) {
        Map<SqlError.Field, String> fields = error.report().fields();
        return Stream.of(
                        error.report().message(),
                        fields.get(SqlError.Field.DETAIL),
                        fields.get(SqlError.Field.HINT),
                        error.code())
                .map(part -> part == null ? null : Bytes.of(part))
                .toArray();
    }

    /// A refusal, or an error inside a domain's condition, is no verdict on the value, and is thrown.
    private static @Nullable SqlError failureOf(CallSite site, Bytes text, String typeName) {
        Check check = site.memo(typeName, _ -> checkFor(typeName, NameScope.of(site)));
        Object value;
        try {
            value = check.type().parse(text, site.textContext());
        } catch (SqlError error) {
            if (error.state() == SqlState.FEATURE_NOT_SUPPORTED) {
                throw error;
            }
            return error;
        }
        try {
            check.domains().check(check.type(), value);
            return null;
        } catch (SqlError error) {
            if (error.state() != SqlState.CHECK_VIOLATION
                    && error.state() != SqlState.NOT_NULL_VIOLATION) {
                throw error;
            }
            return error;
        }
    }

    private static Check checkFor(String typeName, NameScope scope) {
        PlanningContext planning = scope.planning();
        SqlType type;
        try {
            type = Planner.resolveType(Parser.typeName(typeName), planning);
        } catch (SqlError error) {
            throw error.withoutPosition();
        }
        new StoredFunctions(scope.catalog())
                .ofDomains(type)
                .forEach(function -> scope.rights().require(function, Privilege.EXECUTE));
        return new Check(
                type,
                new DomainConstraints(
                        new DomainChecks(planning.catalog()).rulesOf(List.of(type)),
                        planning.environment()));
    }
}
