package io.coppice.coordinator.ddl.object;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.Inlining;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProgramValidator;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.planner.definition.RoutineWriter;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/// CREATE FUNCTION and CREATE PROCEDURE.
record CreateRoutineCommand(DdlContext context) {
    void create(RoutineCommand.Create statement) {
        Schema schema = new NewNames(context).schemaForNew(statement.name(), false);
        Routine.Body text = textOf(statement);
        boolean procedure = statement.kind() == RoutineCommand.Kind.PROCEDURE;
        RoutineHeader header = new RoutineHeader(context, procedure);
        Routine.Traits traits =
                header.traits(
                        Routine.Traits.initial(statement.returnsSet()),
                        statement.options(),
                        statement.settings());
        List<Routine.Parameter> parameters =
                header.parameters(statement.parameters(), text instanceof Routine.Plpgsql);
        SqlType result = header.result(statement.result(), parameters);
        String name = statement.name().name();
        LongFunction<Routine> declared =
                oid ->
                        new Routine(
                                oid,
                                schema.oid(),
                                name,
                                parameters,
                                result,
                                statement.returnsSet(),
                                traits,
                                text,
                                procedure);

        context.editor().lockName(schema.oid(), name);
        Optional<Routine> old = new RoutineLookup(context).namesake(declared.apply(0));
        Routine routine = declared.apply(old.map(Routine::oid).orElseGet(context.editor()::newOid));
        requireSuitedToTriggers(routine);
        old.ifPresent(replaced -> requireReplaceable(replaced, routine, statement.orReplace()));
        Routine whole = statement.body() == null ? routine : bound(routine, statement.body());
        lockReferences(whole, schema);
        context.editor().put(whole);
        if (statement.body() == null
                && context.planning().environment().enabled("check_function_bodies", true)) {
            validate(whole);
        }
        if (old.isEmpty()) {
            new OwnerCommands(context).adopt(whole);
        } else {
            new RoutineCallers(context).refresh(whole);
        }
    }

    private static Routine.Body textOf(RoutineCommand.Create statement) {
        Optional<Option> text =
                statement.options().stream()
                        .filter(option -> option.name().equals("as"))
                        .findFirst();
        String language =
                RoutineHeader.valueOf(statement.options(), "language")
                        .orElse(statement.body() == null ? "" : "sql");
        switch (language) {
            case "sql", "plpgsql" -> {}
            case "" -> throw RoutineHeader.invalid("no language specified");
            case "c", "internal" ->
                    throw SqlError.unsupported("a function in language %s", language);
            default ->
                    throw SqlError.of(
                            SqlState.UNDEFINED_OBJECT, "language \"%s\" does not exist", language);
        }
        if (text.isPresent() == (statement.body() != null)) {
            throw RoutineHeader.invalid(
                    text.isPresent()
                            ? "duplicate function body specified"
                            : "no function body specified");
        }
        if (text.isPresent() && text.get().values().size() > 1) {
            throw RoutineHeader.invalid("only one AS item needed for language \"%s\"", language);
        }
        if (text.isEmpty() && !language.equals("sql")) {
            throw RoutineHeader.invalid("inline SQL function body only valid for language SQL");
        }
        String source = text.map(Option::value).orElse("");
        return language.equals("sql") ? new Routine.SqlText(source) : new Routine.Plpgsql(source);
    }

    private static void requireSuitedToTriggers(Routine routine) {
        if (routine.isTrigger() && !(routine.body() instanceof Routine.Plpgsql)) {
            throw RoutineHeader.invalid("SQL functions cannot return type trigger");
        }
        if (routine.isTrigger() && !routine.parameters().isEmpty()) {
            throw RoutineHeader.invalid("trigger functions cannot have declared arguments")
                    .hint(
                            "The arguments of the trigger can be accessed through TG_NARGS and TG_ARGV instead.");
        }
    }

    private Routine bound(Routine routine, RoutineCommand.StandardBody body) {
        if (routine.isPolymorphic()) {
            throw RoutineHeader.invalid(
                    "SQL function with unquoted function body cannot have polymorphic arguments");
        }
        return routine.with(new RoutineWriter(context.planning()).body(routine, body));
    }

    void lockReferences(Routine routine, Schema schema) {
        for (ObjectAddress used : routine.references()) {
            context.lock(used.entry(), TableLock.ACCESS_SHARE);
            if (!schema.isTemporary() && context.catalog().isTemporary(used.entry())) {
                throw SqlError.unsupported(
                        "a permanent function that depends on temporary %s",
                        context.catalog().describe(used.entry()));
            }
        }
    }

    /// The body of a polymorphic function has no meaning before it is called.
    private void validate(Routine routine) {
        if (routine.body() instanceof Routine.Plpgsql) {
            new ProgramValidator(context.host().planningInside(routine))
                    .check(routine, context.host()::warn);
            return;
        }
        RoutineInstance instance = RoutineInstance.of(routine);
        try {
            List<Statement> statements = instance.statements(context.catalog());
            if (routine.isPolymorphic()) {
                return;
            }
            PlanningContext planning = context.host().planningInside(routine);
            for (int i = 0; i < statements.size(); i++) {
                if (statements.get(i) instanceof Plannable statement) {
                    Binder.bindBody(
                            statement,
                            instance,
                            i == statements.size() - 1,
                            planning,
                            Inlining.NONE);
                } else if (statements.get(i) instanceof Utility.Call(var call)) {
                    Binder.Bound bound =
                            Binder.bindCall(
                                    call.node(),
                                    instance.argumentTypes(),
                                    instance,
                                    planning,
                                    Inlining.NONE);
                    requireNonNull(bound.description().procedure()).requireNoOutputs();
                }
            }
            instance.requireResult(statements);
        } catch (SqlError error) {
            throw instance.blame(error);
        }
    }

    /// Calls that have been bound must keep their meaning.
    void requireReplaceable(Routine old, Routine next, boolean orReplace) {
        if (!orReplace) {
            throw SqlError.of(
                    SqlState.DUPLICATE_FUNCTION,
                    "function \"%s\" already exists with same argument types",
                    old.name());
        }
        ExtensionCommands.requireNoMember(old);
        context.rights().requireOwner(old.oid());
        context.lock(old.oid(), TableLock.ACCESS_EXCLUSIVE);
        if (old.procedure() != next.procedure() || old.isAggregate() != next.isAggregate()) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot change routine kind")
                    .detail(
                            "\"%s\" is %s.",
                            old.name(),
                            old.isAggregate() ? "an aggregate function" : "a " + old.noun());
        }
        String signature =
                new RoutinePrinter(new NameResolver(context.planning()).naming(), old).signature();
        Function<SqlError, SqlError> hinted =
                error ->
                        error.hint(
                                "Use DROP %s %s first.",
                                old.noun().toUpperCase(Locale.ROOT), signature);
        boolean sameType =
                old.result().oid() == next.result().oid() && old.returnsSet() == next.returnsSet();
        if (!sameType
                || !old.resultShape().equals(next.resultShape())
                || (old.procedure() && !old.outputNames().equals(next.outputNames()))) {
            SqlError error =
                    old.procedure() && !sameType
                            ? RoutineHeader.invalid(
                                    "cannot change whether a procedure has output parameters")
                            : RoutineHeader.invalid(
                                    "cannot change return type of existing function");
            throw hinted.apply(
                    sameType
                            ? error.detail("Row type defined by OUT parameters is different.")
                            : error);
        }
        for (int i = 0; i < old.inputs().size(); i++) {
            Routine.Parameter was = old.inputs().get(i);
            Routine.Parameter now = next.inputs().get(i);
            if (!was.name().isEmpty() && !was.name().equals(now.name())) {
                throw hinted.apply(
                        RoutineHeader.invalid(
                                "cannot change name of input parameter \"%s\"", was.name()));
            }
            if (was.defaultValue() != null && now.defaultValue() == null) {
                throw hinted.apply(
                        RoutineHeader.invalid(
                                "cannot remove parameter defaults from existing function"));
            }
        }
        if (old.isVariadic()
                && !next.isVariadic()
                && !new RoutineCallers(context).of(old).isEmpty()) {
            throw hinted.apply(
                    SqlError.unsupported(
                            "taking VARIADIC from a function that other objects depend on"));
        }
    }
}
