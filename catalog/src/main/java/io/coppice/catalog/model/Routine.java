package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A function or a procedure that a user has made.
///
/// @param result `record` if it has several OUT parameters, or is a procedure with any
@Stored(
        tag = "Routine",
        fields = "oid schema name parameters result returnsSet traits body procedure")
public record Routine(
        long oid,
        long schema,
        String name,
        List<Parameter> parameters,
        SqlType result,
        boolean returnsSet,
        Traits traits,
        Body body,
        boolean procedure)
        implements Entry {
    /// With an oid after it, this stands in a definition for the schema of just that function, whatever others get its name.
    public static final String EXACT_QUALIFIER = "pg_proc_";

    private static final Pattern UNNAMED_CALL =
            Pattern.compile(EXACT_QUALIFIER + "(\\d{1,10})(?=\\()");

    /// A text in which a datanode has called functions by their oids, with their names instead.
    static String named(String text, Catalog catalog) {
        return UNNAMED_CALL
                .matcher(text)
                .replaceAll(
                        call ->
                                Matcher.quoteReplacement(
                                        catalog.find(Long.parseLong(call.group(1))).orElse(null)
                                                        instanceof Routine routine
                                                ? routine.name()
                                                : call.group()));
    }

    /// @param name empty if it has none
    @Stored(fields = "mode name type defaultValue")
    public record Parameter(
            Mode mode, String name, SqlType type, @Nullable Definition defaultValue) {}

    public enum Mode {
        IN,
        OUT,
        INOUT,
        VARIADIC,
        TABLE;

        public boolean isInput() {
            return this != OUT && this != TABLE;
        }

        public boolean isOutput() {
            return this != IN && this != VARIADIC;
        }
    }

    /// What ALTER FUNCTION can change.
    ///
    /// @param parallel `safe`, `restricted` or `unsafe`
    /// @param rows zero unless it returns a set
    @Stored(fields = "volatility strict securityDefiner leakproof parallel cost rows settings")
    public record Traits(
            Volatility volatility,
            boolean strict,
            boolean securityDefiner,
            boolean leakproof,
            String parallel,
            double cost,
            double rows,
            List<Setting> settings) {
        public static final double DEFAULT_COST = 100;
        public static final double DEFAULT_ROWS = 1000;

        public static Traits initial(boolean returnsSet) {
            return new Traits(
                    Volatility.VOLATILE,
                    false,
                    false,
                    false,
                    "unsafe",
                    DEFAULT_COST,
                    returnsSet ? DEFAULT_ROWS : 0,
                    List.of());
        }
    }

    /// A value that holds while the function runs.
    @Stored(fields = "name value")
    public record Setting(String name, String value) {}

    /// What runs. Each language has its own kinds.
    public sealed interface Body {}

    /// SQL whose names are looked up at each call.
    @Stored(tag = "SqlText", fields = "text")
    public record SqlText(String text) implements Body {}

    /// SQL that was bound when the function was made.
    ///
    /// @param atomic false for a lone RETURN
    @Stored(tag = "BoundSql", fields = "atomic statements")
    public record BoundSql(boolean atomic, List<Definition> statements) implements Body {}

    @Stored(tag = "Plpgsql", fields = "text")
    public record Plpgsql(String text) implements Body {}

    /// A function of an [Extension], by the signature that it is declared with.
    @Stored(tag = "Native", fields = "extension signature")
    public record Native(long extension, String signature) implements Body {}

    /// An aggregate, which passes a state from row to row.
    ///
    /// @param initial the text of the first state, or null for a null
    /// @param combination kept for dumps only: the rows of a group all pass through one state
    @Stored(tag = "Aggregate", fields = "transition state initial finish combination")
    public record Aggregate(
            Step transition,
            SqlType state,
            @Nullable String initial,
            @Nullable Step finish,
            @Nullable Step combination)
            implements Body {
        List<ObjectAddress> references() {
            Stream<ObjectAddress> functions =
                    Stream.of(transition, finish, combination)
                            .filter(step -> step != null && step.builtIn() == null)
                            .map(step -> ObjectAddress.of(step.routine()));
            return Stream.concat(functions, ObjectAddress.of(state).stream()).toList();
        }

        Aggregate withState(SqlType other) {
            return new Aggregate(transition, other, initial, finish, combination);
        }
    }

    /// A function of an aggregate: a user's by its oid, or else a built-in one by its signature.
    @Stored(fields = "routine builtIn")
    public record Step(long routine, @Nullable String builtIn) {}

    /// How many of the values that a call passes are arguments. Any further one names their collation.
    public int argumentsAmong(int passed) {
        return isAggregate() ? passed : inputs().size();
    }

    public boolean isAggregate() {
        return body instanceof Aggregate;
    }

    public String noun() {
        return procedure ? "procedure" : "function";
    }

    public String language() {
        return body instanceof Plpgsql ? "plpgsql" : body instanceof Native ? "internal" : "sql";
    }

    /// The body as it was written, unless it is bound.
    public @Nullable String source() {
        return switch (body) {
            case SqlText(var text) -> text;
            case Plpgsql(var text) -> text;
            case Native code -> code.signature();
            case BoundSql _, Aggregate _ -> null;
        };
    }

    /// The parameters that a call gives, which `$1` and so on number.
    public List<Parameter> inputs() {
        return Lists.filter(parameters, each -> each.mode().isInput());
    }

    public List<Parameter> outputs() {
        return Lists.filter(parameters, each -> each.mode().isOutput());
    }

    public List<SqlType> inputTypes() {
        return Lists.map(inputs(), Parameter::type);
    }

    /// With its schema and name, these identify it.
    public List<Integer> inputOids() {
        return Lists.map(inputTypes(), SqlType::oid);
    }

    public boolean isTrigger() {
        return result.kind() == TypeKind.TRIGGER;
    }

    public boolean isVariadic() {
        return Lists.any(parameters, each -> each.mode() == Mode.VARIADIC);
    }

    public boolean takesRow() {
        return !inputs().isEmpty() && inputTypes().getFirst().kind() == TypeKind.RECORD;
    }

    public boolean isPolymorphic() {
        return Lists.any(inputTypes(), SqlType::polymorphic);
    }

    /// The result, with the fields that several OUT parameters give it.
    public SqlType resultShape() {
        List<Parameter> outputs = outputs();
        if (outputs.size() < 2) {
            return outputs.isEmpty() ? result : outputs.getFirst().type();
        }
        return CompositeType.anonymous(outputNames(), Lists.map(outputs, Parameter::type));
    }

    public List<String> outputNames() {
        List<Parameter> outputs = outputs();
        return Lists.generate(
                outputs.size(),
                i -> outputs.get(i).name().isEmpty() ? "column" + (i + 1) : outputs.get(i).name());
    }

    /// What it depends on, apart from its schema.
    public List<ObjectAddress> references() {
        List<ObjectAddress> used = new ArrayList<>();
        ObjectAddress.of(result).ifPresent(used::add);
        for (Parameter parameter : parameters) {
            ObjectAddress.of(parameter.type()).ifPresent(used::add);
            if (parameter.defaultValue() != null) {
                used.addAll(parameter.defaultValue().references());
            }
        }
        if (body instanceof Aggregate aggregate) {
            used.addAll(aggregate.references());
        }
        if (body instanceof BoundSql bound) {
            bound.statements().forEach(statement -> used.addAll(statement.references()));
        }
        return Lists.filter(used, object -> object.entry() != oid);
    }

    public Routine moved(long otherSchema, String otherName) {
        return new Routine(
                oid,
                otherSchema,
                otherName,
                parameters,
                result,
                returnsSet,
                traits,
                body,
                procedure);
    }

    public Routine with(Traits other) {
        return new Routine(
                oid, schema, name, parameters, result, returnsSet, other, body, procedure);
    }

    public Routine with(Body other) {
        return new Routine(
                oid, schema, name, parameters, result, returnsSet, traits, other, procedure);
    }

    Routine map(UnaryOperator<SqlType> types, UnaryOperator<Term> terms) {
        List<Parameter> changed = new ArrayList<>();
        for (Parameter old : parameters) {
            Definition value = old.defaultValue() == null ? null : old.defaultValue().map(terms);
            changed.add(new Parameter(old.mode(), old.name(), types.apply(old.type()), value));
        }
        Body next =
                switch (body) {
                    case BoundSql(boolean atomic, var statements) ->
                            new BoundSql(atomic, Lists.map(statements, each -> each.map(terms)));
                    case Aggregate aggregate -> aggregate.withState(types.apply(aggregate.state()));
                    case SqlText _, Plpgsql _, Native _ -> body;
                };
        return new Routine(
                oid,
                schema,
                name,
                changed,
                types.apply(result),
                returnsSet,
                traits,
                next,
                procedure);
    }
}
