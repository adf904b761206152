package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.coordinator.procedural.ExpressionCache;
import io.coppice.coordinator.procedural.Interpreter;
import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.ProcedureCall;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs a CALL. Only a procedure in PL/pgSQL that keeps its client's role and settings can end the transaction. Any
/// other runs as a volatile function does, inside one statement.
record ProcedureExecutor(RoutineFrame frame) {
    private record Inputs(ProcedureCall call, List<@Nullable Object> values) {}

    /// Carries out a client's statement.
    static void run(
            Session session, Utility.Call statement, Arguments arguments, ResultReceiver receiver) {
        List<ResultColumn> columns = new ArrayList<>();
        List<@Nullable Object> outputs =
                new RoutineFrame(session, new RoutineCaller.Client(session))
                        .call(
                                queryOf(statement, arguments, null),
                                true,
                                call -> columns.addAll(call.columns()));
        if (!columns.isEmpty()) {
            receiver.start(columns, session.valueText())
                    .accept(
                            Batch.ofRows(
                                    Prepared.types(columns),
                                    Collections.singletonList(outputs.toArray())));
        }
    }

    static Prepared describe(
            Session session,
            Sourced<Statement> statement,
            Utility.Call call,
            List<SqlType> declared) {
        StatementDescription inputs =
                session.shared()
                        .planner
                        .planCall(
                                call,
                                declared,
                                null,
                                List.of(),
                                session.outsideStatement().planning())
                        .description();
        List<ResultColumn> columns = requireNonNull(inputs.procedure()).columns();
        return new Prepared(
                statement, inputs.parameterTypes(), columns.isEmpty() ? null : columns, false);
    }

    /// @param caller the function in whose body it stands, if any
    static ProceduralHost.Query queryOf(
            Utility.Call statement, Arguments arguments, @Nullable RoutineInstance caller) {
        return new ProceduralHost.Query(
                (planner, context) ->
                        planner.planCall(
                                statement, arguments.types(), caller, arguments.values(), context),
                arguments.values());
    }

    /// See [ProceduralHost#call].
    List<@Nullable Object> call(
            ProceduralHost.Query query, boolean mayCommit, Consumer<ProcedureCall> resolved) {
        Inputs inputs = evaluate(query);
        resolved.accept(inputs.call());
        RoutineInstance instance = inputs.call().instance();
        Routine procedure = instance.routine();
        frame.caller().context().rights().require(procedure.oid(), Privilege.EXECUTE);
        AtomicReference<@Nullable Object> result = new AtomicReference<>();
        boolean standsAlone =
                mayCommit
                        && procedure.body() instanceof Routine.Plpgsql
                        && !procedure.traits().securityDefiner()
                        && procedure.traits().settings().isEmpty();
        if (standsAlone && frame.caller() instanceof RoutineCaller.Client client) {
            client.descend(
                    () ->
                            Interpreter.call(
                                    instance,
                                    instance.program(),
                                    inputs.values(),
                                    new ExpressionCache(),
                                    frame,
                                    result::set));
        } else {
            frame.caller()
                    .run(context -> result.set(context.routines().call(instance, inputs.values())));
        }
        int outputs = procedure.outputs().size();
        if (outputs < 2) {
            return Collections.<@Nullable Object>nCopies(outputs, result.get());
        }
        if (!(result.get() instanceof SqlRow row)) {
            throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "procedure returned null record");
        }
        return row.values();
    }

    private Inputs evaluate(ProceduralHost.Query query) {
        AtomicReference<@Nullable Inputs> inputs = new AtomicReference<>();
        frame.run(
                query,
                planned ->
                        batch -> {
                            if (batch.size() > 0) {
                                inputs.set(
                                        new Inputs(
                                                requireNonNull(planned.description().procedure()),
                                                Arrays.<@Nullable Object>asList(
                                                        batch.copy().row(0))));
                            }
                            return true;
                        });
        return requireNonNull(inputs.get());
    }
}
