package io.coppice.sql.parser;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.CastCommand;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.OperatorCommand;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.RoutineCommand.BodyStatement;
import io.coppice.sql.ast.RoutineCommand.Kind;
import io.coppice.sql.ast.RoutineCommand.Mode;
import io.coppice.sql.ast.RoutineCommand.Parameter;
import io.coppice.sql.ast.RoutineCommand.SettingChange;
import io.coppice.sql.ast.RoutineCommand.StandardBody;
import io.coppice.sql.ast.RoutineCommand.Target;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// CREATE, ALTER, DROP and COMMENT ON FUNCTION, PROCEDURE, AGGREGATE and ROUTINE.
record RoutineParser(Tokens in) {
    private static final Set<String> AGGREGATE_OPTIONS =
            Keywords.words("sfunc stype initcond finalfunc combinefunc parallel");
    private static final Set<String> AFTER_PARAMETER = Set.of(",", ")", "=", "default");

    /// The statement that comes next, if it is one of these.
    @Nullable RoutineCommand command() {
        for (Kind kind : Kind.values()) {
            RoutineCommand command = command(kind, kind.word());
            if (command != null) {
                return command;
            }
        }
        OperatorCommand operator = new OperatorParser(in).command();
        if (operator != null) {
            return new RoutineCommand.OfOperator(operator);
        }
        CastCommand cast = new CastParser(in).command();
        return cast == null ? null : new RoutineCommand.OfCast(cast);
    }

    private @Nullable RoutineCommand command(Kind kind, String word) {
        if (kind != Kind.ROUTINE && in.accept("create", word)) {
            return create(kind, false);
        }
        if (kind != Kind.ROUTINE && in.accept("create", "or", "replace", word)) {
            return create(kind, true);
        }
        if (in.accept("alter", word)) {
            return alter(target(kind));
        }
        if (in.accept("drop", word)) {
            boolean ifExists = in.accept("if", "exists");
            return new RoutineCommand.Drop(
                    in.list(() -> target(kind)), ifExists, new DropParser(in).cascade());
        }
        if (in.accept("comment", "on", word)) {
            Target target = target(kind);
            in.expect("is");
            return new RoutineCommand.Comment(target, in.accept("null") ? null : in.string());
        }
        return null;
    }

    Utility.Call call() {
        in.expect("call");
        return new Utility.Call(in.sourced(this::plainCall));
    }

    private Expression.Call plainCall() {
        if (new CallParser(in).call(name()) instanceof Expression.Call call
                && call.over() == null
                && call.aggregation().equals(Expression.Aggregation.NONE)) {
            return call;
        }
        throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "a procedure is not an aggregate function");
    }

    Target target(Kind kind) {
        QualifiedName name = name();
        if (!in.at("(")) {
            return new Target(kind, name, null, false);
        }
        List<Parameter> written = kind == Kind.AGGREGATE ? aggregateParameters() : parameters();
        List<Parameter> inputs = Lists.filter(written, each -> each.mode() != Mode.OUT);
        return new Target(
                kind,
                name,
                Lists.map(inputs, Parameter::type),
                kind != Kind.FUNCTION && !Lists.any(written, Parameter::hasMode));
    }

    private QualifiedName name() {
        int position = in.position();
        return in.peek().isOneOf(Keywords.FUNCTION_ONLY)
                ? QualifiedName.of(in.label(), position)
                : in.qualifiedName();
    }

    private RoutineCommand createAggregate(QualifiedName name, boolean orReplace) {
        if (in.at("(") && in.peek(2).is("=")) {
            throw in.unsupported("CREATE AGGREGATE with BASETYPE");
        }
        List<Parameter> parameters = aggregateParameters();
        Map<String, QualifiedName> functions = new HashMap<>();
        List<Option> options = new ArrayList<>();
        TypeName state = null;
        in.expect("(");
        do {
            Name option = new Name(in.peek().text(), in.position());
            in.label();
            if (!AGGREGATE_OPTIONS.contains(option.text())) {
                throw SqlError.unsupported("aggregate attribute \"%s\"", option)
                        .at(option.position());
            }
            in.expect("=");
            switch (option.text()) {
                case "stype" -> state = type();
                case "initcond", "parallel" ->
                        options.add(
                                new Option(
                                        option.text(),
                                        List.of(in.simpleValue()),
                                        option.position()));
                default -> functions.put(option.text(), name());
            }
        } while (in.accept(","));
        in.expect(")");
        return new RoutineCommand.CreateAggregate(
                name, orReplace, parameters, functions, state, options);
    }

    private List<Parameter> aggregateParameters() {
        if (in.accept("(", "*", ")")) {
            return List.of();
        }
        for (int ahead = 0; in.at("(") && ahead < in.skipParentheses(0); ahead++) {
            if (in.peek(ahead).is("order")) {
                throw in.unsupported("an ordered-set aggregate");
            }
        }
        return parameters();
    }

    private RoutineCommand create(Kind kind, boolean orReplace) {
        QualifiedName name = name();
        if (kind == Kind.AGGREGATE) {
            return createAggregate(name, orReplace);
        }
        List<Parameter> parameters = new ArrayList<>(parameters());
        if (kind == Kind.PROCEDURE && in.at("returns") && !in.at("returns", "null")) {
            throw in.syntaxError();
        }
        TypeName result = null;
        boolean returnsSet = in.accept("returns", "table");
        if (returnsSet) {
            if (Lists.any(
                    parameters, each -> each.mode() == Mode.OUT || each.mode() == Mode.INOUT)) {
                throw in.error("OUT and INOUT arguments aren't allowed in TABLE functions");
            }
            parameters.addAll(in.parenthesizedList(this::tableColumn));
        } else if (!in.at("returns", "null") && in.accept("returns")) {
            returnsSet = in.accept("setof");
            result = type();
        }
        List<Option> options = new ArrayList<>();
        List<SettingChange> settings = new ArrayList<>();
        while (!in.atStatementEnd() && !in.at("return") && !in.at("begin")) {
            clause(options, settings);
        }
        return new RoutineCommand.Create(
                kind,
                name,
                orReplace,
                parameters,
                result,
                returnsSet,
                options,
                settings,
                in.atStatementEnd() ? null : body());
    }

    private RoutineCommand alter(Target target) {
        if (in.accept("rename", "to")) {
            return new RoutineCommand.Rename(target, in.identifier());
        }
        if (in.accept("set", "schema")) {
            return new RoutineCommand.SetSchema(target, in.identifier());
        }
        if (in.accept("owner", "to")) {
            return new RoutineCommand.SetOwner(target, new AccessParser(in).role());
        }
        in.refuse("depends", "on");
        in.refuse("no", "depends", "on");
        List<Option> options = new ArrayList<>();
        List<SettingChange> settings = new ArrayList<>();
        do {
            if (in.at("as") || in.at("language")) {
                throw in.syntaxError();
            }
            clause(options, settings);
        } while (!in.accept("restrict") && !in.atStatementEnd());
        return new RoutineCommand.Alter(target, options, settings);
    }

    private List<Parameter> parameters() {
        return in.accept("(", ")") ? List.of() : in.parenthesizedList(this::parameter);
    }

    private Parameter parameter() {
        int position = in.position();
        Mode mode = mode();
        String name = "";
        TypeName type = in.attempt(this::unnamedType);
        if (type == null) {
            name = in.peek().isOneOf(Keywords.FUNCTION_ONLY) ? in.label() : in.identifier();
            mode = mode == null ? mode() : mode;
            type = type();
        }
        Expression value =
                in.acceptAny("default", "=") ? new ExpressionParser(in).expression() : null;
        return new Parameter(
                mode == null ? Mode.IN : mode, mode != null, name, type, value, position);
    }

    private @Nullable TypeName unnamedType() {
        if (in.peek().isOneOf(Keywords.FUNCTION_ONLY)) {
            return null;
        }
        TypeName type = type();
        return AFTER_PARAMETER.stream().anyMatch(in::at) ? type : null;
    }

    private @Nullable Mode mode() {
        return in.accept("in", "out")
                ? Mode.INOUT
                : in.at("table") ? null : in.acceptWords(Mode.class);
    }

    private Parameter tableColumn() {
        int position = in.position();
        return new Parameter(Mode.TABLE, false, in.identifier(), type(), null, position);
    }

    private TypeName type() {
        TypeName ofColumn = in.attempt(this::columnType);
        return ofColumn != null ? ofColumn : new TypeParser(in).type();
    }

    private @Nullable TypeName columnType() {
        int position = in.position();
        if (!in.peek().isName() || !in.peek(1).is(".")) {
            return null;
        }
        List<String> names = in.dottedName();
        if (!in.accept("%", "type")) {
            return null;
        }
        QualifiedName table = in.qualify(names.subList(0, names.size() - 1), position);
        return new TypeName(table, List.of(), false, names.getLast());
    }

    private void clause(List<Option> options, List<SettingChange> settings) {
        if (in.at("set") || in.at("reset")) {
            settings.add(setting());
            return;
        }
        Option option = option(in.position());
        if (Lists.any(options, earlier -> earlier.name().equals(option.name()))) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
                    .at(option.position());
        }
        options.add(option);
    }

    private Option option(int position) {
        BiFunction<String, Object, Option> option =
                (name, value) -> new Option(name, List.of(value.toString()), position);
        if (in.accept("as")) {
            return new Option("as", in.list(in::string), position);
        }
        if (in.peek().isOneOf(Set.of("immutable", "stable", "volatile"))) {
            return option.apply("volatility", in.take().upper());
        }
        if (in.peek().isOneOf(Set.of("language", "parallel", "cost", "rows"))) {
            return option.apply(in.label(), in.simpleValue());
        }
        if (in.accept("strict") || in.accept("returns", "null", "on", "null", "input")) {
            return option.apply("strict", true);
        }
        if (in.accept("called", "on", "null", "input")) {
            return option.apply("strict", false);
        }
        if (in.at("leakproof") || in.at("not", "leakproof")) {
            boolean negated = in.accept("not");
            return option.apply(in.label(), !negated);
        }
        Stream.of("window", "support", "transform").forEach(in::refuse);
        in.accept("external");
        in.expect("security");
        boolean definer = in.accept("definer");
        if (!definer) {
            in.expect("invoker");
        }
        return option.apply("security", definer);
    }

    private SettingChange setting() {
        SettingChange current = in.attempt(this::fromCurrent);
        if (current != null) {
            return current;
        }
        return switch (new StatementParser(in).statement()) {
            case Utility.SetSetting(var name, var values, boolean local) when !local ->
                    new SettingChange(name, values, false);
            case Utility.Reset(var name) -> new SettingChange(name, List.of(), false);
            default -> throw in.syntaxError();
        };
    }

    private @Nullable SettingChange fromCurrent() {
        if (!in.accept("set") || !in.peek().isName()) {
            return null;
        }
        String name = String.join(".", in.dottedName());
        return in.accept("from", "current") ? new SettingChange(name, List.of(), true) : null;
    }

    private StandardBody body() {
        if (in.at("return")) {
            return new StandardBody(false, List.of(bodyStatement()));
        }
        in.expect("begin", "atomic");
        List<BodyStatement> statements = new ArrayList<>();
        while (!in.accept("end")) {
            if (!in.at(";")) {
                statements.add(in.nested(this::bodyStatement));
            }
            in.expect(";");
        }
        return new StandardBody(true, statements);
    }

    private BodyStatement bodyStatement() {
        if (!in.accept("return")) {
            return new BodyStatement(new StatementParser(in).statement(), false);
        }
        List<SelectItem> value =
                List.of(new SelectItem(new ExpressionParser(in).expression(), null));
        Query.Select select =
                new Query.Select(
                        false,
                        List.of(),
                        value,
                        List.of(),
                        null,
                        Query.GroupBy.NONE,
                        null,
                        List.of());
        return new BodyStatement(Query.of(select), true);
    }
}
