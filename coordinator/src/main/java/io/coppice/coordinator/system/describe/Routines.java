package io.coppice.coordinator.system.describe;

import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The functions and aggregates that `pg_proc` lists and `regproc` names.
public final class Routines {
    private static final long FIRST_ROUTINE = 7000;

    /// Drivers tell an array type by this input function.
    public static final long ARRAY_INPUT_OID = FIRST_ROUTINE;

    private static final String ARRAY_INPUT = "array_in";

    /// A row of `pg_proc`.
    public record Routine(
            long oid,
            String name,
            char kind,
            List<SqlType> arguments,
            SqlType result,
            boolean strict,
            boolean set,
            Volatility volatility) {}

    public static Stream<Routine> all() {
        List<Routine> routines = new ArrayList<>();
        routines.add(
                new Routine(
                        FIRST_ROUTINE,
                        ARRAY_INPUT,
                        'f',
                        List.of(SqlType.TEXT),
                        SqlType.arrayOf(SqlType.of(TypeKind.ANYELEMENT)),
                        true,
                        false,
                        Volatility.STABLE));
        Functions.all().stream()
                .filter(function -> Character.isLetter(function.name().charAt(0)))
                .forEach(
                        function ->
                                routines.add(
                                        new Routine(
                                                FIRST_ROUTINE + routines.size(),
                                                function.name(),
                                                'f',
                                                function.argumentTypes(),
                                                function.resultType(),
                                                function.strict(),
                                                function.setReturning(),
                                                function.volatility())));
        Functions.allAggregates()
                .forEach(
                        aggregate ->
                                routines.add(
                                        new Routine(
                                                FIRST_ROUTINE + routines.size(),
                                                aggregate.name(),
                                                'a',
                                                aggregate.argumentTypes(),
                                                aggregate.resultType(),
                                                false,
                                                false,
                                                Volatility.IMMUTABLE)));
        return routines.stream();
    }

    private Routines() {}
}
