package io.coppice.engine.function;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How a plan computes a user's aggregate: it collects the rows of a group, and passes a state through them here.
///
/// The arguments are the aggregate's oid, the transition function's signature, its oid if it is a user's, whether it is
/// strict, the first state, and an array of rows. The first field of each is padding, and the others are its further arguments.
public final class AggregateFolds {
    private static final String PREFIX = RoutineCalls.PREFIX + "fold_";
    private static final String TYPES = "(variadic any) any";
    private static final int STATE = 4;
    private static final int ROWS = 5;

    /// @param leading the arguments that come before the state
    private record Transition(FunctionDefinition function, CallSite site, List<Object> leading) {
        @Nullable Object apply(@Nullable Object state, List<@Nullable Object> values) {
            List<@Nullable Object> arguments = new ArrayList<>(leading);
            arguments.add(state);
            arguments.addAll(values);
            return function.invoke(site, arguments.toArray());
        }
    }

    private AggregateFolds() {}

    public static FunctionDefinition of(Volatility volatility) {
        return Functions.bySignature(
                PREFIX + volatility.name().toLowerCase(Locale.ROOT) + "(any...)");
    }

    @SqlFunction(
            value = PREFIX + "immutable" + TYPES,
            volatility = Volatility.IMMUTABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    @SqlFunction(
            value = PREFIX + "stable" + TYPES,
            volatility = Volatility.STABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    @SqlFunction(
            value = PREFIX + "volatile" + TYPES,
            volatility = Volatility.VOLATILE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    public static @Nullable Object fold(CallSite site, @Nullable Object[] arguments) {
        Transition transition =
                site.memo(requireNonNull(arguments[0]), _ -> transitionOf(site, arguments));
        boolean strict = Boolean.TRUE.equals(arguments[3]);
        Object state = arguments[STATE];
        // A strict function without a first state takes the first value as that.
        boolean awaitsFirst = strict && state == null;
        List<@Nullable Object> rows =
                arguments[ROWS] instanceof SqlArray array ? array.elements() : List.of();
        for (Object row : rows) {
            List<@Nullable Object> fields = ((SqlRow) requireNonNull(row)).values();
            List<@Nullable Object> values = fields.subList(1, fields.size());
            if (strict
                    && (values.stream().anyMatch(Objects::isNull)
                            || (state == null && !awaitsFirst))) {
                continue;
            }
            state = awaitsFirst ? values.getFirst() : transition.apply(state, values);
            awaitsFirst = false;
        }
        return state;
    }

    private static Transition transitionOf(CallSite site, @Nullable Object[] arguments) {
        List<Object> leading = arguments[2] == null ? List.of() : List.of(arguments[2]);
        List<SqlType> fields = site.argumentType(ROWS).elementType().parts();
        List<SqlType> types = new ArrayList<>(leading.isEmpty() ? List.of() : List.of(SqlType.OID));
        types.add(site.argumentType(STATE));
        types.addAll(fields.subList(1, fields.size()));
        return new Transition(
                Functions.bySignature(String.valueOf(arguments[1])),
                new CallSite(types, site.resultType(), site.environment()),
                leading);
    }
}
