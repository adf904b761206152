package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Routine;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.coordinator.system.describe.Routines.Row;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The relations that describe functions and their languages.
final class RoutineCatalogs {
    static final long PG_PROC = 1255;
    private static final long INTERNAL = 12;
    private static final long SQL = 14;
    private static final long PLPGSQL = 15;
    private static final Map<Long, String> LANGUAGES =
            Map.of(INTERNAL, "internal", SQL, "sql", PLPGSQL, "plpgsql");

    private record Parameter(Routine routine, int place) {
        Routine.Parameter declared() {
            return routine.parameters().get(place);
        }
    }

    private RoutineCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                procedures(),
                AggregateCatalog.relation(),
                OperatorCatalogs.operators(),
                OperatorCatalogs.casts(),
                languages(),
                routines(),
                parameters());
    }

    private static SystemRelation<?> procedures() {
        return SystemRelation.of("pg_proc", PG_PROC, view -> Routines.all(view.planning()))
                .column("oid oid", row -> row.routine().oid())
                .column("proname name", row -> row.routine().name())
                .column("pronamespace oid", row -> row.routine().schema())
                .lookup(
                        "proowner oid",
                        (view, row) -> AccessText.of(view).owner(row.routine().oid()))
                .column(
                        "prolang oid",
                        row ->
                                row.isBuiltIn()
                                                || row.routine().isAggregate()
                                                || row.routine().body() instanceof Routine.Native
                                        ? INTERNAL
                                        : isProcedural(row.routine()) ? PLPGSQL : SQL)
                .column("procost float4", row -> row.routine().traits().cost())
                .column("prorows float4", row -> row.routine().traits().rows())
                .column(
                        "provariadic oid",
                        row ->
                                row.routine().isVariadic()
                                        ? row.routine().inputTypes().getLast().elementType().oid()
                                        : 0)
                .constant("prosupport regproc", 0)
                .column("prokind char", Row::kind)
                .column("prosecdef bool", row -> row.routine().traits().securityDefiner())
                .column("proleakproof bool", row -> row.routine().traits().leakproof())
                .column("proisstrict bool", row -> row.routine().traits().strict())
                .column("proretset bool", row -> row.routine().returnsSet())
                .column(
                        "provolatile char",
                        row ->
                                Character.toLowerCase(
                                        row.routine().traits().volatility().name().charAt(0)))
                .column("proparallel char", row -> row.routine().traits().parallel().charAt(0))
                .column("pronargs int2", row -> row.routine().inputs().size())
                .column("pronargdefaults int2", row -> withDefaults(row.routine()).size())
                .column("prorettype oid", row -> row.routine().result().oid())
                .column(
                        "proargtypes oidvector",
                        row ->
                                RelationCatalogs.vector(
                                        SqlType.OID, row.routine().inputOids().stream()))
                .column(
                        "proallargtypes oid[]",
                        row -> listed(row, RoutineCatalogs::hasMode, each -> each.type().oid()))
                .column(
                        "proargmodes char[]",
                        row -> listed(row, RoutineCatalogs::hasMode, RoutineCatalogs::modeOf))
                .column(
                        "proargnames text[]",
                        row -> listed(row, each -> !each.name().isEmpty(), Routine.Parameter::name))
                .lookup("proargdefaults text", (view, row) -> defaults(view, row.routine()))
                .nulls("protrftypes oid[]")
                .column("prosrc text", row -> sourceOf(row.routine()))
                .nulls("probin text")
                .lookup("prosqlbody text", (view, row) -> printer(view, row.routine()).boundBody())
                .column("proconfig text[]", row -> settings(row.routine()))
                .lookup(
                        "proacl text[]",
                        (view, row) -> AccessText.of(view).acl(row.routine().oid()));
    }

    private static boolean hasMode(Routine.Parameter parameter) {
        return parameter.mode() != Routine.Mode.IN;
    }

    private static char modeOf(Routine.Parameter parameter) {
        return switch (parameter.mode()) {
            case IN -> 'i';
            case OUT -> 'o';
            case INOUT -> 'b';
            case VARIADIC -> 'v';
            case TABLE -> 't';
        };
    }

    /// Null unless some parameter is `notable`.
    private static @Nullable List<Object> listed(
            Row row,
            Predicate<Routine.Parameter> notable,
            Function<Routine.Parameter, Object> value) {
        List<Routine.Parameter> parameters = row.routine().parameters();
        return Lists.any(parameters, notable) ? Lists.map(parameters, value) : null;
    }

    private static List<Routine.Parameter> withDefaults(Routine routine) {
        return Lists.filter(routine.parameters(), each -> each.defaultValue() != null);
    }

    private static Optional<String> defaults(SessionView view, Routine routine) {
        return withDefaults(routine).stream()
                .map(each -> String.valueOf(printer(view, routine).defaultOf(each)))
                .reduce((first, next) -> first + ", " + next);
    }

    private static @Nullable List<String> settings(Routine routine) {
        List<Routine.Setting> settings = routine.traits().settings();
        return settings.isEmpty()
                ? null
                : Lists.map(settings, each -> each.name() + "=" + each.value());
    }

    private static boolean isProcedural(Routine routine) {
        return routine.body() instanceof Routine.Plpgsql;
    }

    private static String sourceOf(Routine routine) {
        return Objects.requireNonNullElse(routine.source(), "");
    }

    private static RoutinePrinter printer(SessionView view, Routine routine) {
        return new RoutinePrinter(new NameResolver(view.planning()).naming(), routine);
    }

    private static SystemRelation<?> languages() {
        return SystemRelation.of("pg_language", 2612, _ -> Stream.of(INTERNAL, SQL, PLPGSQL))
                .column("oid oid", oid -> oid)
                .column("lanname name", LANGUAGES::get)
                .constant("lanowner oid", SystemCatalog.OWNER)
                .column("lanispl bool", oid -> oid == PLPGSQL)
                .column("lanpltrusted bool", oid -> oid != INTERNAL)
                .constant("lanplcallfoid oid, laninline oid, lanvalidator oid", 0)
                .nulls("lanacl text[]");
    }

    private static Stream<Routine> usable(SessionView view) {
        return Routines.stored(view.planning()).filter(each -> view.rights().sees(each.oid()));
    }

    static <T> SystemRelation<T> standard(
            String name,
            int number,
            Function<SessionView, Stream<T>> items,
            Function<T, Routine> routine) {
        SystemSchema schema = SystemSchema.INFORMATION_SCHEMA;
        return new SystemRelation<>(schema, name, schema.oid() + number, items)
                .lookup(
                        "specific_catalog name",
                        (view, _) -> view.planning().environment().database())
                .lookup(
                        "specific_schema name",
                        (view, item) -> view.catalog().schema(routine.apply(item).schema()).name())
                .column("specific_name name", item -> specificName(routine.apply(item)));
    }

    static String specificName(Routine routine) {
        return routine.name() + "_" + routine.oid();
    }

    private static SystemRelation<?> routines() {
        SystemRelation<Routine> relation =
                standard("routines", 20, RoutineCatalogs::usable, each -> each)
                        .lookup(
                                "routine_catalog name",
                                (view, _) -> view.planning().environment().database())
                        .lookup(
                                "routine_schema name",
                                (view, each) -> view.catalog().schema(each.schema()).name())
                        .column("routine_name name", Routine::name)
                        .column(
                                "routine_type varchar",
                                each ->
                                        each.isAggregate()
                                                ? null
                                                : each.noun().toUpperCase(Locale.ROOT))
                        .column(
                                "routine_body varchar",
                                each -> each.language().equals("sql") ? "SQL" : "EXTERNAL")
                        .column(
                                "external_language varchar",
                                each -> each.language().toUpperCase(Locale.ROOT))
                        .lookup(
                                "routine_definition varchar",
                                (view, each) ->
                                        view.rights().owns(each.oid()) ? sourceOf(each) : null)
                        .column(
                                "is_deterministic varchar",
                                each -> isImmutable(each) ? "YES" : "NO")
                        .column(
                                "is_null_call varchar",
                                each ->
                                        each.procedure()
                                                ? null
                                                : each.traits().strict() ? "YES" : "NO")
                        .column(
                                "security_type varchar",
                                each -> each.traits().securityDefiner() ? "DEFINER" : "INVOKER")
                        .column("dtd_identifier name", each -> each.procedure() ? null : "0")
                        .nulls("udt_catalog name, udt_schema name, udt_name name");
        return typed(relation, "type_udt", each -> each.procedure() ? null : each.result());
    }

    private static boolean isImmutable(Routine routine) {
        return routine.traits().volatility() == Volatility.IMMUTABLE;
    }

    private static SystemRelation<?> parameters() {
        Function<SessionView, Stream<Parameter>> all =
                view -> usable(view).flatMap(RoutineCatalogs::parametersOf);
        SystemRelation<Parameter> relation =
                standard("parameters", 21, all, Parameter::routine)
                        .column("ordinal_position int4", each -> each.place() + 1)
                        .column("parameter_mode varchar", RoutineCatalogs::modeOf)
                        .column("parameter_name name", RoutineCatalogs::declaredName)
                        .lookup("parameter_default varchar", RoutineCatalogs::visibleDefault)
                        .column("dtd_identifier name", each -> Integer.toString(each.place() + 1));
        return typed(relation, "udt", each -> each.declared().type());
    }

    private static @Nullable String declaredName(Parameter parameter) {
        String name = parameter.declared().name();
        return name.isEmpty() ? null : name;
    }

    private static String modeOf(Parameter each) {
        return switch (each.declared().mode()) {
            case IN, VARIADIC -> "IN";
            case OUT, TABLE -> "OUT";
            case INOUT -> "INOUT";
        };
    }

    private static @Nullable Object visibleDefault(SessionView view, Parameter each) {
        return view.rights().owns(each.routine().oid())
                ? printer(view, each.routine()).defaultOf(each.declared())
                : null;
    }

    private static Stream<Parameter> parametersOf(Routine each) {
        return Lists.generate(each.parameters().size(), place -> new Parameter(each, place))
                .stream();
    }

    /// Parameters and results have no modifiers.
    private static <T> SystemRelation<T> typed(
            SystemRelation<T> relation, String prefix, Function<T, @Nullable SqlType> declared) {
        Function<T, Optional<SqlType>> type = item -> Optional.ofNullable(declared.apply(item));
        return relation.column(
                        "data_type varchar",
                        item -> type.apply(item).map(RoutineCatalogs::standardName))
                .nulls(
                        "character_maximum_length int4, character_octet_length int4, collation_name name")
                .nulls(
                        "numeric_precision int4, numeric_precision_radix int4, numeric_scale int4, datetime_precision int4")
                .lookup(
                        prefix + "_catalog name",
                        (view, item) ->
                                type.apply(item).map(_ -> view.planning().environment().database()))
                .lookup(
                        prefix + "_schema name",
                        (view, item) -> type.apply(item).map(view.names()::schemaOf))
                .column(prefix + "_name name", item -> type.apply(item).map(SqlType::internalName));
    }

    private static String standardName(SqlType type) {
        return type.isUserDefined()
                ? "USER-DEFINED"
                : type.element() != null && !type.polymorphic() ? "ARRAY" : type.displayName();
    }
}
