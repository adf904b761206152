package io.coppice.coordinator.session;

import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.table.SetConstraintsCommand;
import io.coppice.coordinator.procedural.CallStack;
import io.coppice.coordinator.procedural.Interpreter;
import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.function.NotificationFunctions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProcedureCall;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.explain.ExplainOptions;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TransactionControl;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Runs the statements of one call of a function, or of one DO.
record RoutineFrame(Session session, RoutineCaller caller) implements ProceduralHost {
    private static final int MAX_DEPTH = 1000;

    /// As many calls as fit on any thread's stack.
    private static final int SHALLOW_DEPTH = 32;

    /// Runs a call that `caller` makes.
    static void descend(StatementContext caller, Runnable call) {
        descend(caller.depth(), call);
    }

    static void descend(int depth, Runnable call) {
        if (depth >= MAX_DEPTH) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "stack depth limit exceeded")
                    .detail("Functions may call each other at most %d levels deep.", MAX_DEPTH);
        }
        if (depth < SHALLOW_DEPTH) {
            call.run();
        } else {
            var _ =
                    DeepStack.call(
                            () -> {
                                call.run();
                                return call;
                            });
        }
    }

    @Override
    public List<@Nullable Object> call(
            Query inputs, boolean mayCommit, Consumer<ProcedureCall> resolved) {
        requireVolatile("CALL");
        return new ProcedureExecutor(this).call(inputs, mayCommit, resolved);
    }

    @Override
    public void runAnonymous(Utility.Do block) {
        if (caller instanceof RoutineCaller.Client client) {
            client.descend(() -> Interpreter.runAnonymous(block.body(), this));
        } else {
            runUtility(block, Parameters.NONE);
        }
    }

    private void runAnonymous(StatementContext context, Utility.Do block) {
        RoutineCaller inner =
                new RoutineCaller.Statement(session, context, context.identity(), true);
        descend(
                context,
                () -> Interpreter.runAnonymous(block.body(), new RoutineFrame(session, inner)));
    }

    @Override
    public PlanningContext planning() {
        return caller.context().planning();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Settings are replaced, never changed.
    public boolean isCurrent(PlanningContext earlier) {
        return earlier.catalog().version() == caller.catalog().version()
                && earlier.environment().transactionTime() == session.block().startTime()
                && earlier.environment().settings() == session.settings().snapshot().current();
    }

    @Override
    public PlannedStatement plan(Query query, PlanningContext context) {
        PlannedStatement planned = query.plan().apply(session.shared().planner, context);
        caller.context().rights().require(planned.description().needs());
        return planned;
    }

    @Override
    public long run(Query query, Function<PlannedStatement, BatchSink> rows) {
        AtomicLong count = new AtomicLong();
        Object use = new Object();
        caller.run(context -> count.set(run(context.knownAs(use), query, rows)));
        return count.get();
    }

    private long run(
            StatementContext context, Query query, Function<PlannedStatement, BatchSink> rows) {
        PlannedStatement planned = planForSnapshot(context, query);
        StatementDescription description = planned.description();
        if (description.writes() && !caller.isVolatile()) {
            throw notVolatile(
                    description.command() == StatementDescription.Command.SELECT
                            ? "a query that changes or locks rows"
                            : description.command().name());
        }
        CountingSink counted = new CountingSink(rows.apply(planned));
        context.run(
                planned,
                new Arguments(description.parameterTypes(), query.values()),
                false,
                batch -> {
                    checkCancelled();
                    return counted.accept(batch);
                });
        context.reportToCursor(description.command(), counted.rows());
        return counted.rows();
    }

    /// A volatile function's statement takes a snapshot of its own if it needs one, and definitions to match.
    private PlannedStatement planForSnapshot(StatementContext context, Query query) {
        PlannedStatement planned = query.plan().apply(session.shared().planner, context.planning());
        boolean redefined =
                caller.isVolatile()
                        && context.depth() > 0
                        && !planned.description().needs().isEmpty()
                        && !session.block().transaction().isolation().keepsSnapshot()
                        && context.catchUp();
        return redefined
                ? query.plan().apply(session.shared().planner, context.planning())
                : planned;
    }

    @Override
    public Rows open(Query query, boolean scrolls, Function<String, SqlError> noRows) {
        return SpooledRows.of(
                session,
                scrolls,
                receiver ->
                        run(
                                query,
                                planned -> {
                                    StatementDescription description = planned.description();
                                    if (!description.returnsRows()) {
                                        throw noRows.apply(description.command().name());
                                    }
                                    Consumer<Batch> rows =
                                            receiver.start(
                                                    description.columns(), session.valueText());
                                    return batch -> {
                                        rows.accept(batch);
                                        return true;
                                    };
                                }));
    }

    @Override
    public Rows explain(Query query, List<Option> written, boolean scrolls) {
        requireVolatile("EXPLAIN");
        ExplainOptions options = ExplainOptions.of(written);
        List<String> lines = new ArrayList<>();
        caller.run(
                context -> {
                    lines.clear();
                    lines.addAll(
                            QueryStatements.explain(
                                    context,
                                    () ->
                                            query.plan()
                                                    .apply(
                                                            session.shared().planner,
                                                            context.planning()),
                                    query.values(),
                                    options));
                });
        return SpooledRows.of(
                session,
                scrolls,
                receiver -> new StatementExecutor(session).sendPlan(lines, options, receiver));
    }

    @Override
    public Rows resultOf(Utility statement, boolean scrolls) {
        if (statement instanceof Utility.Fetch fetch) {
            requireVolatile("FETCH");
            Rows cursor = cursors().get(fetch.cursor());
            return SpooledRows.of(
                    session,
                    scrolls,
                    receiver ->
                            cursor.fetch(
                                    fetch.direction(),
                                    fetch.count(),
                                    receiver.start(cursor.columns(), session.valueText())));
        }
        requireVolatile("SHOW");
        String name = ((Utility.Show) statement).name();
        return SpooledRows.of(
                session, scrolls, receiver -> new StatementExecutor(session).show(name, receiver));
    }

    @Override
    public CallStack callStack() {
        return session.callStack();
    }

    @Override
    public Cursors cursors() {
        return new RoutineCursors(session, caller);
    }

    @Override
    public long runUtility(Statement statement, Parameters parameters) {
        requireVolatile("a utility statement");
        if (statement instanceof Utility.CloseCursor(String name) && name != null) {
            cursors().close(name);
            return 0;
        }
        if (statement instanceof Utility.Fetch fetch && fetch.move()) {
            return cursors().get(fetch.cursor()).fetch(fetch.direction(), fetch.count(), _ -> {});
        }
        if (caller instanceof RoutineCaller.Client client
                && statement
                        instanceof TransactionControl.SetModes(var modes, boolean sessionDefault)
                && !sessionDefault) {
            client.setModes(modes);
            return 0;
        }
        AtomicLong rows = new AtomicLong();
        caller.run(
                context ->
                        rows.set(runUtility(withNames(context, statement, parameters), statement)));
        return rows.get();
    }

    /// Only a statement that runs a query sees variables and transition tables. A materialized view rejects the latter.
    private static StatementContext withNames(
            StatementContext context, Statement statement, Parameters parameters) {
        return switch (statement) {
            case Ddl.CreateTableAs _ -> context.given(parameters);
            case Ddl.CreateMaterializedView _ -> context;
            default -> context.seeing(TransientTables.NONE);
        };
    }

    private long runUtility(StatementContext context, Statement statement) {
        switch (statement) {
            case Ddl ddl when !ddl.needsOwnTransaction() -> {
                context.requireWritable("DDL");
                return context.ddl().run(ddl).rows();
            }
            case AccessControl control -> {
                context.requireWritable("DDL");
                context.ddl().run(control);
            }
            case Utility.SetSetting(var name, var values, boolean local)
                    when Settings.isOrdinary(name) -> {
                Settings.requireMaySet(name, context.rights().isSuperuser());
                session.settings().set(name, values, local);
            }
            case Utility.OfChannel use -> NotificationFunctions.run(use, context);
            case Utility.LockTables lock -> context.ddl().lock(lock);
            case Utility.Vacuum analyze when !analyze.vacuum() ->
                    context.ddl().vacuum(analyze).run();
            case Utility.Reset(String name) when name != null && Settings.isOrdinary(name) ->
                    runUtility(context, new Utility.SetSetting(name, List.of(), false));
            case Utility.SetConstraints set ->
                    new SetConstraintsCommand(new DdlContext(context.scope(), context)).run(set);
            case Utility.Do block -> runAnonymous(context, block);
            default -> throw SqlError.unsupported("this kind of statement in a function");
        }
        return 0;
    }

    private void requireVolatile(String what) {
        if (!caller.isVolatile()) {
            throw notVolatile(what);
        }
    }

    private static SqlError notVolatile(String what) {
        return SqlError.of(
                SqlState.FEATURE_NOT_SUPPORTED,
                "%s is not allowed in a non-volatile function",
                what);
    }

    @Override
    public void subtransaction(Consumer<ProceduralHost> body) {
        Settings.Snapshot before = session.settings().snapshot();
        long portals = session.portals().mark();
        try {
            caller.subtransaction(inner -> body.accept(new RoutineFrame(session, inner)));
        } catch (SqlError error) {
            session.settings().restore(before);
            session.portals().closeSince(portals);
            // No handler may act on an error that lost locks have let others cause.
            throw session.block().blame(error);
        }
    }

    @Override
    public void endTransaction(TransactionControl command) {
        caller.endTransaction(command);
    }

    @Override
    public void checkCancelled() {
        caller.cancellation().check();
    }

    @Override
    public void report(Procedural.Level level, SqlError message) {
        Severity severity = Severity.valueOf(level.name());
        if (severity.isShownUnder(session.settings())) {
            caller.report(severity, message);
        }
    }
}
