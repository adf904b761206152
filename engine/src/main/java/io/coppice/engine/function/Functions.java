package io.coppice.engine.function;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// Every declared function, operator, cast and aggregate of this JVM.
public final class Functions {
    /// A cast, and the least explicit context in which it applies.
    public record Cast(FunctionDefinition function, CastContext context) {}

    private static final Functions ALL = new Functions();

    private final Map<String, FunctionDefinition> functions = new TreeMap<>();
    private final Map<String, AggregateDefinition> aggregates = new TreeMap<>();
    private final Map<String, Cast> casts = new HashMap<>();

    /// Functions and casts, hashed, since each execution of a call asks several times.
    private final Map<String, FunctionDefinition> callables = new HashMap<>();

    /// Those of extensions, which are in none of the lists of what is built in.
    private final Map<String, FunctionDefinition> optional = new TreeMap<>();

    private final Map<String, List<FunctionDefinition>> optionalByName;
    private final Map<String, List<FunctionDefinition>> functionsByName;
    private final Map<String, List<AggregateDefinition>> aggregatesByName;

    private Functions() {
        for (FunctionLibrary library :
                ServiceLoader.load(FunctionLibrary.class, Functions.class.getClassLoader())) {
            library.classes().stream()
                    .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                    .forEach(this::declare);
        }
        casts.forEach((signature, cast) -> callables.put(signature, cast.function()));
        callables.putAll(functions);
        callables.putAll(optional);
        optionalByName = byName(optional);
        functionsByName = byName(functions);
        aggregatesByName =
                aggregates.values().stream()
                        .collect(
                                Collectors.groupingBy(
                                        AggregateDefinition::name,
                                        Collectors.toUnmodifiableList()));
    }

    private static Map<String, List<FunctionDefinition>> byName(
            Map<String, FunctionDefinition> bySignature) {
        return bySignature.values().stream()
                .collect(
                        Collectors.groupingBy(
                                FunctionDefinition::name, Collectors.toUnmodifiableList()));
    }

    public static List<FunctionDefinition> ofExtension(String extension) {
        return ALL.optional.values().stream()
                .filter(function -> function.extension().equals(Optional.of(extension)))
                .toList();
    }

    public static List<FunctionDefinition> ofExtensionsByName(String name) {
        return ALL.optionalByName.getOrDefault(name, List.of());
    }

    /// The function or cast that a plan names.
    public static FunctionDefinition bySignature(String signature) {
        FunctionDefinition function = ALL.callables.get(signature);
        if (function == null) {
            throw undefined(signature);
        }
        return function;
    }

    public static List<FunctionDefinition> byName(String name) {
        return ALL.functionsByName.getOrDefault(name, List.of());
    }

    public static AggregateDefinition aggregateBySignature(String signature) {
        if (signature.startsWith(PartialAggregate.OVER_STATES)) {
            return aggregateBySignature(signature.substring(PartialAggregate.OVER_STATES.length()))
                    .overStates();
        }
        return Optional.ofNullable(ALL.aggregates.get(signature))
                .orElseThrow(() -> undefined(signature));
    }

    public static List<AggregateDefinition> aggregatesByName(String name) {
        return ALL.aggregatesByName.getOrDefault(name, List.of());
    }

    public static List<FunctionDefinition> all() {
        return List.copyOf(ALL.functions.values());
    }

    public static List<AggregateDefinition> allAggregates() {
        return List.copyOf(ALL.aggregates.values());
    }

    /// The cast between two types, which also applies the modifier of the call's result type. A string
    /// that is too long is an error; [#explicitCast] cuts it instead. `to` must differ from `from` or take a modifier.
    /// Domains count as their base types: their constraints are the planner's to add.
    public static Optional<Cast> cast(SqlType from, SqlType to) {
        if (from.element() != null && to.element() != null) {
            FunctionDefinition function = bySignature(castSignature("anyarray", "anyarray"));
            return isRelabeling(from.elementType(), to.elementType().base())
                    ? Optional.of(new Cast(function, CastContext.IMPLICIT))
                    : cast(from.elementType(), to.elementType())
                            .map(element -> new Cast(function, element.context()));
        }
        Optional<Cast> declared = declared(castName(from), castName(to));
        if (declared.isPresent()) {
            return declared;
        }
        if (from.kind() == TypeKind.UNKNOWN) {
            return throughText(from, to, CastContext.IMPLICIT);
        }
        if (isString(to)) {
            return throughText(from, to, CastContext.ASSIGNMENT);
        }
        return isString(from) ? throughText(from, to, CastContext.EXPLICIT) : Optional.empty();
    }

    /// The function behind a cast that the user wrote.
    public static Optional<FunctionDefinition> explicitCast(SqlType from, SqlType to) {
        SqlType scalar = to.element() != null ? to.elementType() : to;
        boolean resizesBits =
                TypeCategory.of(scalar) == TypeCategory.BITS
                        && TypeCategory.ofScalar(from) != TypeCategory.NUMBER;
        boolean cuts = (isString(scalar) || resizesBits) && scalar.hasModifier();
        return cast(from, to)
                .map(cast -> cuts ? bySignature("truncating_cast(any)") : cast.function());
    }

    /// Whether a cast leaves every value as it is, so that only the type needs to change.
    public static boolean isRelabeling(SqlType from, SqlType to) {
        if (from.equals(to) || from.base().equals(to) || forgetsFields(from, to)) {
            return true;
        }
        if (to.hasModifier() || to instanceof DomainType) {
            return false;
        }
        TypeKind source = from.kind();
        return from.withoutModifier().equals(to)
                || switch (to.kind()) {
                    case INT4 -> source == TypeKind.INT2;
                    case INT8 -> source == TypeKind.INT2 || source == TypeKind.INT4;
                    case FLOAT8 -> source == TypeKind.FLOAT4;
                    case TEXT, VARCHAR ->
                            source == TypeKind.TEXT
                                    || source == TypeKind.VARCHAR
                                    || source == TypeKind.NAME;
                    default -> false;
                };
    }

    /// Whether rows, or arrays of them, are only taken for `record`s.
    public static boolean forgetsFields(SqlType from, SqlType to) {
        return from.kind() == to.kind()
                && from.scalar().kind() == TypeKind.RECORD
                && to.scalar().equals(SqlType.RECORD);
    }

    /// A cast that writes the value as text and reads that back, with a declaration to suit the types.
    private static Optional<Cast> throughText(SqlType from, SqlType to, CastContext context) {

        return Optional.of(new Cast(textCast(from, to), context));
    }

    public static FunctionDefinition textCast(SqlType from, SqlType to) {
        return bySignature(
                from.textDependsOnSession() || to.textDependsOnSession()
                        ? "stable_text_cast(any)"
                        : "text_cast(any)");
    }

    /// Whether there is a built-in cast for just these types, and not only the way through text.
    public static boolean declaresCast(SqlType from, SqlType to) {
        return from.element() == null
                && to.element() == null
                && declared(castName(from), castName(to)).isPresent();
    }

    /// Whether such a cast, or that of the elements, goes through text.
    public static boolean castsThroughText(SqlType from, SqlType to) {
        if (from.element() != null && to.element() != null) {
            return castsThroughText(from.elementType(), to.elementType());
        }
        return from.kind() != TypeKind.UNKNOWN
                && isString(from) != isString(to)
                && !declaresCast(from, to);
    }

    private static boolean isString(SqlType type) {
        return switch (type.kind()) {
            case TEXT, VARCHAR, BPCHAR, NAME, CITEXT -> true;
            default -> false;
        };
    }

    /// A user's type goes by its kind, since it may have the name of a built-in one.
    private static String castName(SqlType type) {
        SqlType base = type.base();
        return (base.scalar().isUserDefined() ? SqlType.of(base.kind()) : base).internalName();
    }

    private static Optional<Cast> declared(String source, String target) {
        return Optional.ofNullable(ALL.casts.get(castSignature(source, target)));
    }

    private static String castSignature(String source, String target) {
        return "cast(" + source + "->" + target + ")";
    }

    private static SqlError undefined(String signature) {
        return SqlError.of(SqlState.UNDEFINED_FUNCTION, "function %s does not exist", signature);
    }

    private void declare(Method method) {
        method.setAccessible(true); // Spares each reflective call its check.
        for (SqlFunction function : method.getAnnotationsByType(SqlFunction.class)) {
            for (String declaration : Signature.instances(function.value())) {
                declareFunction(method, function, Signature.parse(declaration));
            }
        }
        for (SqlAggregate aggregate : method.getAnnotationsByType(SqlAggregate.class)) {
            for (String declaration : Signature.instances(aggregate.value())) {
                declareAggregate(method, aggregate, Signature.parse(declaration));
            }
        }
        for (SqlCast cast : method.getAnnotationsByType(SqlCast.class)) {
            String[] sides = cast.value().split(" -> ", 2);
            for (String source : sides[0].split(", ", -1)) {
                Arrays.stream(sides[1].split(", "))
                        .filter(target -> !target.equals(source) || sides[0].equals(source))
                        .forEach(target -> declareCast(method, cast, source, target));
            }
        }
    }

    private void declareFunction(Method method, SqlFunction function, Signature parsed) {
        SqlExtension extension = method.getDeclaringClass().getAnnotation(SqlExtension.class);
        String key = (extension == null ? "" : extension.value() + ".") + parsed.key();
        putOnce(
                extension == null ? functions : optional,
                key,
                new FunctionDefinition(
                        key,
                        parsed.name(),
                        method,
                        parsed.parameters(),
                        parsed.resultType(),
                        parsed.resultColumns(),
                        function.strict(),
                        function.volatility(),
                        parsed.variadic(),
                        parsed.setReturning(),
                        function.coordinatorOnly(),
                        function.internal(),
                        function.monotonicIn()));
    }

    private void declareAggregate(Method method, SqlAggregate aggregate, Signature parsed) {
        SqlType state =
                switch (aggregate.state()) {
                    case "" -> null;
                    case "anyrange", "anymultirange" -> parsed.resultType();
                    default -> Signature.type(aggregate.state());
                };
        putOnce(
                aggregates,
                parsed.key(),
                new AggregateDefinition(
                        parsed.key(),
                        parsed.name(),
                        method,
                        parsed.argumentTypes(),
                        parsed.resultType(),
                        state,
                        aggregate.strict(),
                        aggregate.withinGroup()));
    }

    private void declareCast(Method method, SqlCast cast, String source, String target) {
        String signature = castSignature(source, target);
        var parameter = new FunctionDefinition.Parameter("", Signature.type(source), null);
        putOnce(
                casts,
                signature,
                new Cast(
                        new FunctionDefinition(
                                signature,
                                "cast",
                                method,
                                List.of(parameter),
                                Signature.type(target),
                                List.of(),
                                true,
                                cast.volatility(),
                                false,
                                false,
                                cast.coordinatorOnly(),
                                false,
                                cast.monotonic() ? 0 : -1),
                        cast.context()));
    }

    private static <T> void putOnce(Map<String, T> declarations, String signature, T declaration) {
        if (declarations.put(signature, declaration) != null) {
            throw new IllegalStateException(signature + " is declared twice");
        }
    }

    /// Whether this very call can be computed only on the coordinator.
    public static boolean needsSession(Expr part) {
        return part instanceof Expr.Call call
                && bySignature(call.signature())
                        .needsSession(
                                () -> Lists.map(Lists.append(call.children(), call), Expr::type));
    }
}
