package io.coppice.coordinator.ddl.object;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.AggregateSteps;
import io.coppice.planner.bind.PolymorphicTypes;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoutineCommand;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// CREATE AGGREGATE.
record CreateAggregateCommand(DdlContext context) {
    void create(RoutineCommand.CreateAggregate statement) {
        Schema schema = new NewNames(context).schemaForNew(statement.name(), false);
        context.editor().lockName(schema.oid(), statement.name().name());
        LongFunction<Routine> declared = declare(statement, schema);
        Optional<Routine> old = new RoutineLookup(context).namesake(declared.apply(0));
        Routine routine = declared.apply(old.map(Routine::oid).orElseGet(context.editor()::newOid));
        CreateRoutineCommand routines = new CreateRoutineCommand(context);
        old.ifPresent(
                replaced -> routines.requireReplaceable(replaced, routine, statement.orReplace()));
        routines.lockReferences(routine, schema);
        context.editor().put(routine);
        if (old.isEmpty()) {
            new OwnerCommands(context).adopt(routine);
        }
    }

    /// Gives the aggregate under any oid.
    private LongFunction<Routine> declare(RoutineCommand.CreateAggregate statement, Schema schema) {
        if (statement.state() == null || !statement.functions().containsKey("sfunc")) {
            throw RoutineHeader.invalid(
                    "aggregate %s must be specified",
                    statement.state() == null ? "stype" : "sfunc");
        }
        RoutineHeader header = new RoutineHeader(context, false);
        List<Routine.Parameter> parameters = parameters(header, statement.parameters());
        List<SqlType> inputs = Lists.map(parameters, Routine.Parameter::type);
        SqlType state = header.result(statement.state(), parameters);
        String name = statement.name().name();
        AggregateSteps steps = new AggregateSteps(context.planning());
        if (steps.isHidden(name, inputs)) {
            throw SqlError.unsupported(
                    "an aggregate whose name and arguments a built-in one takes");
        }
        String initial = RoutineHeader.valueOf(statement.options(), "initcond").orElse(null);
        if (initial != null) {
            steps.requireValid(initial, state);
        }
        AggregateSteps.Found transition =
                requireNonNull(
                        find(steps, statement, "sfunc", Lists.concat(List.of(state), inputs)));
        AggregateSteps.Found combination =
                find(steps, statement, "combinefunc", List.of(state, state));
        AggregateSteps.Found finish = find(steps, statement, "finalfunc", List.of(state));
        requireState(transition, state, "transition");
        requireState(combination, state, "combine");
        if (transition.strict()
                && initial == null
                && (inputs.isEmpty() || inputs.getFirst().oid() != state.oid())) {
            throw RoutineHeader.invalid(
                    "must not omit initial value when transition function is strict and transition type is not compatible with input type");
        }
        Routine.Body body =
                new Routine.Aggregate(
                        transition.step(),
                        state,
                        initial,
                        finish == null ? null : finish.step(),
                        combination == null ? null : combination.step());
        Option immutable = new Option("volatility", List.of(Volatility.IMMUTABLE.name()), 0);
        Routine.Traits traits =
                header.traits(
                        Routine.Traits.initial(false),
                        Lists.append(statement.options(), immutable),
                        List.of());
        SqlType result = finish == null ? state : PolymorphicTypes.plain(finish.result());
        return oid ->
                new Routine(
                        oid, schema.oid(), name, parameters, result, false, traits, body, false);
    }

    private static List<Routine.Parameter> parameters(
            RoutineHeader header, List<RoutineCommand.Parameter> written) {
        if (Lists.any(
                written,
                each ->
                        each.type().name().name().equals("any")
                                || each.type()
                                        .name()
                                        .name()
                                        .matches("anyenum|any(compatible)?(multi)?range"))) {
            throw SqlError.unsupported("an aggregate of \"any\", anyenum or a polymorphic range");
        }
        List<Routine.Parameter> parameters = header.parameters(written, false);
        if (Lists.any(parameters, each -> each.mode().isOutput() || each.defaultValue() != null)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "aggregates cannot have output arguments or defaults");
        }
        return parameters;
    }

    private AggregateSteps.@Nullable Found find(
            AggregateSteps steps,
            RoutineCommand.CreateAggregate statement,
            String option,
            List<SqlType> arguments) {
        QualifiedName name = statement.functions().get(option);
        if (name == null) {
            return null;
        }
        AggregateSteps.Found found = steps.find(name, arguments);
        String builtIn = found.step().builtIn();
        if (builtIn != null && Functions.bySignature(builtIn).extension().isPresent()) {
            throw SqlError.unsupported("a function of an extension in an aggregate")
                    .hint("Call it from a function of your own.");
        }
        if (found.step().builtIn() == null) {
            Routine function =
                    (Routine) context.catalog().find(found.step().routine()).orElseThrow();
            if (!context.catalog().isTemporary(function.oid())) {
                context.rights().require(function.schema(), Privilege.USAGE);
            }
            context.rights().require(function.oid(), Privilege.EXECUTE);
        }
        return found;
    }

    private static void requireState(
            AggregateSteps.@Nullable Found function, SqlType state, String kind) {
        if (function == null) {
            return;
        }
        SqlType result = function.result();
        boolean same =
                state.polymorphic()
                        ? result.polymorphic()
                                && (result.element() == null) == (state.element() == null)
                        : result.oid() == state.oid();
        if (!same) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "return type of %s function is not %s",
                    kind,
                    state.displayName());
        }
    }
}
