package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Routine;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.settings.Setting;
import io.coppice.coordinator.settings.Settings;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.RangeFamily;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PolymorphicTypes;
import io.coppice.planner.definition.RoutineWriter;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Checks and resolves what a function declares: its parameters, its result and its traits.
record RoutineHeader(DdlContext context, boolean procedure) {
    private static final Set<String> ONLY_OF_FUNCTIONS =
            Set.of("volatility", "strict", "leakproof", "parallel", "cost", "rows");
    private static final int MAX_INPUTS = 100;

    static SqlError invalid(String format, Object... arguments) {
        return SqlError.of(SqlState.INVALID_FUNCTION_DEFINITION, format, arguments);
    }

    /// @param takesRecords whether its language can tell the fields of a row when it gets one
    List<Routine.Parameter> parameters(
            List<RoutineCommand.Parameter> written, boolean takesRecords) {
        List<Routine.Parameter> parameters = new ArrayList<>();
        for (RoutineCommand.Parameter each : written) {
            try {
                Routine.Parameter next = parameter(each, takesRecords);
                parameters.forEach(earlier -> requireMayFollow(earlier, next));
                parameters.add(next);
            } catch (SqlError error) {
                throw error.at(each.position());
            }
        }
        if (Lists.filter(parameters, each -> each.mode().isInput()).size() > MAX_INPUTS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_ARGUMENTS,
                    "functions cannot have more than %d arguments",
                    MAX_INPUTS);
        }
        return parameters;
    }

    private Routine.Parameter parameter(RoutineCommand.Parameter written, boolean takesRecords) {
        Routine.Mode mode = Routine.Mode.valueOf(written.mode().name());
        SqlType type = type(written.type());
        if (mode.isInput()
                && !(takesRecords && type.equals(SqlType.RECORD))
                && (isPseudo(type)
                        || type.equals(SqlType.VOID)
                        || type.kind() == TypeKind.TRIGGER
                        || type.scalar().equals(SqlType.RECORD))) {
            throw invalid("SQL functions cannot have arguments of type %s", type.displayName());
        }
        if (mode == Routine.Mode.VARIADIC && type.element() == null) {
            throw invalid("VARIADIC parameter must be an array");
        }
        if (written.defaultValue() == null) {
            return new Routine.Parameter(mode, written.name(), type, null);
        }
        if (!mode.isInput()) {
            throw invalid("only input parameters can have default values");
        }
        return new Routine.Parameter(
                mode,
                written.name(),
                type,
                new RoutineWriter(context.planning()).defaultOf(written.defaultValue(), type));
    }

    private static boolean isPseudo(SqlType type) {
        return EnumSet.of(TypeKind.ANY, TypeKind.CSTRING, TypeKind.UNKNOWN).contains(type.kind());
    }

    private void requireMayFollow(Routine.Parameter earlier, Routine.Parameter next) {
        if (procedure && !next.mode().isInput() && earlier.mode() == Routine.Mode.VARIADIC) {
            throw invalid("VARIADIC parameter must be the last parameter");
        }
        if (procedure && !next.mode().isInput() && earlier.defaultValue() != null) {
            throw invalid("procedure OUT parameters cannot appear after one with a default value");
        }
        boolean inputs = earlier.mode().isInput() && next.mode().isInput();
        if (inputs && earlier.mode() == Routine.Mode.VARIADIC) {
            throw invalid("VARIADIC parameter must be the last input parameter");
        }
        if ((inputs || (earlier.mode().isOutput() && next.mode().isOutput()))
                && !next.name().isEmpty()
                && next.name().equals(earlier.name())) {
            throw invalid("parameter name \"%s\" used more than once", next.name());
        }
        if (inputs && earlier.defaultValue() != null && next.defaultValue() == null) {
            throw invalid(
                    "input parameters after one with a default value must also have defaults");
        }
    }

    private SqlType type(TypeName name) {
        return new NameResolver(context.planning()).signatureType(name);
    }

    SqlType result(@Nullable TypeName written, List<Routine.Parameter> parameters) {
        List<Routine.Parameter> outputs = Lists.filter(parameters, each -> each.mode().isOutput());
        if (procedure) {
            outputs.forEach(each -> requireDetermined(each.type(), parameters));
            return outputs.isEmpty() ? SqlType.VOID : SqlType.RECORD;
        }
        if (written == null && outputs.isEmpty()) {
            throw invalid("function result type must be specified");
        }
        SqlType implied = outputs.size() == 1 ? outputs.getFirst().type() : SqlType.RECORD;
        SqlType result = written == null ? implied : type(written);
        if (!outputs.isEmpty() && result.oid() != implied.oid()) {
            throw invalid(
                    "function result type must be %s because of OUT parameters",
                    implied.displayName());
        }
        if (isPseudo(result)) {
            throw invalid("SQL functions cannot return type %s", result.displayName());
        }
        Lists.append(Lists.map(outputs, Routine.Parameter::type), result)
                .forEach(type -> requireDetermined(type, parameters));
        return result;
    }

    private static void requireDetermined(SqlType result, List<Routine.Parameter> parameters) {
        boolean compatible = PolymorphicTypes.isCompatible(result);
        Predicate<Routine.Parameter> determinesResult =
                each ->
                        each.mode().isInput()
                                && each.type().polymorphic()
                                && PolymorphicTypes.isCompatible(each.type()) == compatible
                                && (!RangeFamily.isPlaceholder(result)
                                        || RangeFamily.isPlaceholder(each.type()));
        if (result.polymorphic() && !Lists.any(parameters, determinesResult)) {
            String family =
                    RangeFamily.isPlaceholder(result)
                            ? (compatible
                                    ? "anycompatiblerange or anycompatiblemultirange"
                                    : "anyrange or anymultirange")
                            : compatible
                                    ? "anycompatible, anycompatiblearray, anycompatiblenonarray, anycompatiblerange, or anycompatiblemultirange"
                                    : "anyelement, anyarray, anynonarray, anyenum, anyrange, or anymultirange";
            throw invalid("cannot determine result data type")
                    .detail(
                            "A result of type %s requires at least one input of type %s.",
                            result.displayName(), family);
        }
    }

    static Optional<String> valueOf(List<Option> options, String name) {
        return options.stream()
                .filter(option -> option.name().equals(name))
                .findFirst()
                .map(Option::value);
    }

    Routine.Traits traits(
            Routine.Traits old, List<Option> options, List<RoutineCommand.SettingChange> changes) {
        for (Option option : options) {
            if (procedure && ONLY_OF_FUNCTIONS.contains(option.name())) {
                throw invalid("invalid attribute in procedure definition").at(option.position());
            }
        }
        Function<String, Optional<Boolean>> flag =
                name -> valueOf(options, name).map(Boolean::valueOf);
        if (flag.apply("leakproof").orElse(false) && !context.rights().isSuperuser()) {
            throw RolePrivileges.denied("only superuser can define a leakproof function");
        }
        String parallel = valueOf(options, "parallel").orElse(old.parallel());
        if (!Set.of("safe", "restricted", "unsafe").contains(parallel)) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "parameter \"parallel\" must be SAFE, RESTRICTED, or UNSAFE");
        }
        double rows = estimate(options, "rows", old.rows());
        if (rows != 0 && old.rows() == 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "ROWS is not applicable when function does not return a set");
        }
        List<Routine.Setting> settings = new ArrayList<>(old.settings());
        changes.forEach(change -> apply(change, settings));
        return new Routine.Traits(
                valueOf(options, "volatility").map(Volatility::valueOf).orElse(old.volatility()),
                flag.apply("strict").orElse(old.strict()),
                flag.apply("security").orElse(old.securityDefiner()),
                flag.apply("leakproof").orElse(old.leakproof()),
                parallel,
                estimate(options, "cost", old.cost()),
                rows,
                settings);
    }

    private static double estimate(List<Option> options, String name, double old) {
        Optional<Double> given =
                valueOf(options, name)
                        .map(text -> (Double) SqlType.FLOAT8.parse(text, TextContext.UTC));
        if (given.isPresent() && !(given.get() > 0)) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "%s must be positive",
                    name.toUpperCase(Locale.ROOT));
        }
        return given.orElse(old);
    }

    private void apply(RoutineCommand.SettingChange change, List<Routine.Setting> settings) {
        if (change.name() == null) {
            settings.clear();
            return;
        }
        if (!Settings.isOrdinary(change.name())) {
            throw SqlError.unsupported("setting \"%s\" for a function", change.name());
        }
        Setting known = Settings.named(change.name());
        Settings.requireMaySet(known.key(), context.rights().isSuperuser());
        String value =
                change.fromCurrent()
                        ? context.planning()
                                .environment()
                                .settings()
                                .getOrDefault(known.key(), known.initial())
                        : Settings.checked(change.name(), change.values());
        int place = Lists.map(settings, Routine.Setting::name).indexOf(known.name());
        settings.removeIf(setting -> setting.name().equals(known.name()));
        if (value != null) {
            settings.add(
                    place < 0 ? settings.size() : place, new Routine.Setting(known.name(), value));
        }
    }
}
