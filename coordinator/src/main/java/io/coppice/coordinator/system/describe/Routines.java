package io.coppice.coordinator.system.describe;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.print.Naming;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.AggregateDefinition;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.RoutineFinder;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The functions and aggregates that `pg_proc` lists, and that `regproc` and `regprocedure` name.
public final class Routines {
    private static final long FIRST_OID = 7000;

    /// Drivers tell an array type by this input function.
    public static final long ARRAY_INPUT_OID = FIRST_OID;

    /// These have PostgreSQL's oids, and come last in [#BUILT_IN].
    private static final List<Row> OF_TRIGGERS =
            Stream.concat(
                            Stream.of(BuiltInTrigger.values()).map(BuiltInTrigger::routine),
                            KeyFunction.ALL.stream()
                                    .map(each -> BuiltInTrigger.listed(each.oid(), each.name())))
                    .map(Routines::rowOf)
                    .toList();

    private static final List<Row> BUILT_IN = builtIn();

    /// A row of `pg_proc`. A built-in function is shown as one whose source is its name.
    ///
    /// @param kind `prokind`
    public record Row(Routine routine, char kind) {
        public boolean isBuiltIn() {
            return routine.schema() == SystemSchema.PG_CATALOG.oid();
        }
    }

    private Routines() {}

    public static Stream<Row> all(PlanningContext context) {
        return Stream.concat(BUILT_IN.stream(), stored(context).map(Routines::rowOf));
    }

    private static Row rowOf(Routine stored) {
        return new Row(stored, stored.procedure() ? 'p' : stored.isAggregate() ? 'a' : 'f');
    }

    /// Those that users have made in this database.
    public static Stream<Routine> stored(PlanningContext context) {
        Catalog catalog = context.catalog();
        return catalog.all(Routine.class).stream()
                .filter(
                        routine ->
                                catalog.schema(routine.schema()).database() == context.database());
    }

    public static Optional<Row> find(Catalog catalog, long oid) {
        if (catalog.find(oid).orElse(null) instanceof Routine routine) {
            return Optional.of(rowOf(routine));
        }
        long place = oid - FIRST_OID;
        return place >= 0 && place < BUILT_IN.size() - OF_TRIGGERS.size()
                ? Optional.of(BUILT_IN.get((int) place))
                : OF_TRIGGERS.stream().filter(row -> row.routine().oid() == oid).findFirst();
    }

    /// That of an aggregate's function, or zero if it has none.
    public static long oidOf(Routine.@Nullable Step step) {
        if (step == null || step.builtIn() == null) {
            return step == null ? 0 : step.routine();
        }
        FunctionDefinition function = Functions.bySignature(step.builtIn());
        return BUILT_IN.stream()
                .map(Row::routine)
                .filter(
                        each ->
                                each.name().equals(function.name())
                                        && each.inputTypes().equals(function.argumentTypes()))
                .findFirst()
                .orElseThrow()
                .oid();
    }

    /// @param withTypes whether it is a `regprocedure`
    static long oidOf(PlanningContext context, String text, boolean withTypes) {
        NameResolver names = new NameResolver(context);
        if (withTypes && !text.contains("(")) {
            throw SqlError.of(SqlState.INVALID_TEXT_REPRESENTATION, "expected a left parenthesis");
        }
        RoutineCommand.Target target =
                withTypes
                        ? Parser.routine(text)
                        : new RoutineCommand.Target(ObjectNames.parseName(text), null);
        QualifiedName name = target.name();
        List<Integer> inputs =
                target.inputs() == null
                        ? null
                        : Lists.map(target.inputs(), type -> names.signatureType(type).oid());
        boolean mayBeBuiltIn =
                name.schema() == null || name.schema().equals(SystemSchema.PG_CATALOG.sqlName());
        Optional<Routine> builtIn =
                BUILT_IN.stream()
                        .map(Row::routine)
                        .filter(each -> mayBeBuiltIn && each.name().equals(name.name()))
                        .filter(each -> inputs == null || inputs.equals(each.inputOids()))
                        .findFirst();
        if (!withTypes && names.routines(name).size() + builtIn.stream().count() > 1) {
            throw SqlError.of(
                    SqlState.AMBIGUOUS_FUNCTION, "more than one function named \"%s\"", text);
        }
        return builtIn.or(
                        () ->
                                new RoutineFinder(names)
                                        .find(new RoutineCommand.Target(name, target.inputs())))
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_FUNCTION,
                                        "function \"%s\" does not exist",
                                        text))
                .oid();
    }

    static Optional<String> nameOf(PlanningContext context, long oid, boolean withTypes) {
        NameResolver names = new NameResolver(context);
        return find(context.catalog(), oid)
                .map(Row::routine)
                .map(
                        routine ->
                                withTypes
                                        ? new RoutinePrinter(names.naming(), routine).signature()
                                        : uniqueName(names, routine));
    }

    private static String uniqueName(NameResolver names, Routine routine) {
        boolean overloaded =
                routine.oid() >= Entry.FIRST_USER_OID
                        && names.routines(QualifiedName.of(routine.name(), 0)).size() > 1;
        return (overloaded ? Naming.exact(names.context().catalog()) : names.naming())
                .routine(routine);
    }

    private static List<Row> builtIn() {
        List<Row> rows = new ArrayList<>();
        SqlType anyArray = SqlType.arrayOf(SqlType.of(TypeKind.ANYELEMENT));
        add(
                rows,
                "array_in",
                'f',
                List.of(SqlType.of(TypeKind.CSTRING), SqlType.OID, SqlType.INT4),
                anyArray,
                false,
                traits(Volatility.STABLE, true, false));
        for (FunctionDefinition each : Functions.all()) {
            if (Character.isLetter(each.name().charAt(0))) {
                add(
                        rows,
                        each.name(),
                        'f',
                        each.argumentTypes(),
                        each.resultType(),
                        each.setReturning(),
                        traits(each.volatility(), each.strict(), each.setReturning()));
            }
        }
        for (AggregateDefinition each : Functions.allAggregates()) {
            add(
                    rows,
                    each.name(),
                    'a',
                    each.argumentTypes(),
                    each.resultType(),
                    false,
                    traits(Volatility.IMMUTABLE, false, false));
        }
        rows.addAll(OF_TRIGGERS);
        return List.copyOf(rows);
    }

    private static Routine.Traits traits(Volatility volatility, boolean strict, boolean set) {
        return new Routine.Traits(
                volatility,
                strict,
                false,
                false,
                "safe",
                1,
                set ? Routine.Traits.DEFAULT_ROWS : 0,
                List.of());
    }

    private static void add(
            List<Row> rows,
            String name,
            char kind,
            List<SqlType> inputs,
            SqlType result,
            boolean set,
            Routine.Traits traits) {
        List<Routine.Parameter> parameters =
                Lists.map(inputs, type -> new Routine.Parameter(Routine.Mode.IN, "", type, null));
        long schema = SystemSchema.PG_CATALOG.oid();
        rows.add(
                new Row(
                        new Routine(
                                FIRST_OID + rows.size(),
                                schema,
                                name,
                                parameters,
                                result,
                                set,
                                traits,
                                new Routine.SqlText(name),
                                false),
                        kind));
    }
}
