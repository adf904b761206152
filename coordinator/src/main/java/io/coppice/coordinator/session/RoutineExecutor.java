package io.coppice.coordinator.session;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.procedural.CallStack;
import io.coppice.coordinator.procedural.ExpressionCache;
import io.coppice.coordinator.procedural.HeldInserts;
import io.coppice.coordinator.procedural.Interpreter;
import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.coordinator.procedural.TriggerEvent;
import io.coppice.coordinator.settings.Settings;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.ProcedureCall;
import io.coppice.planner.bind.QueryBinding;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs the bodies of the functions that one statement calls, one call at a time.
final class RoutineExecutor implements AutoCloseable {
    private final Session session;
    private final StatementContext caller;
    private final ReentrantLock turn = new ReentrantLock();
    private final Set<ResultSpool> unread = ConcurrentHashMap.newKeySet();
    private final Map<TriggerUse, ProceduralBody> triggerBodies = new ConcurrentHashMap<>();

    /// A compiled expression holds the name of its role.
    private record TriggerUse(long trigger, long role) {}

    private sealed interface Body {
        RoutineInstance instance();
    }

    private record SqlBody(RoutineInstance instance, List<Statement> statements) implements Body {}

    private record ProceduralBody(
            RoutineInstance instance, Procedural.Program program, ExpressionCache expressions)
            implements Body {
        void fire(
                TriggerEvent event,
                @Nullable HeldInserts held,
                RoutineFrame frame,
                Consumer<@Nullable Object> row) {
            Interpreter.fire(instance.routine(), program, event, held, expressions, frame, row);
        }
    }

    RoutineExecutor(Session session, StatementContext caller) {
        this.session = session;
        this.caller = caller;
    }

    /// See `RoutineRunner`.
    Iterator<@Nullable Object> call(CallSite site, long oid, List<@Nullable Object> values) {
        caller.scope().cancellation().check();
        Body body = site.memo(oid, _ -> prepare(site, oid, values));
        return rowsOf(body, values.subList(0, body.instance().argumentTypes().size()));
    }

    /// Gives the result of a procedure.
    @Nullable Object call(RoutineInstance procedure, List<@Nullable Object> values) {
        return rowsOf(prepare(procedure), values).next();
    }

    private Iterator<@Nullable Object> rowsOf(Body body, List<@Nullable Object> values) {
        Routine routine = body.instance().routine();
        ResultSpool rows = new ResultSpool(session.shared().spillFolder);
        unread.add(rows);
        if (!(routine.traits().strict() && values.contains(null))) {
            inFrame(
                    routine,
                    caller.identity(),
                    TransientTables.NONE,
                    frame -> run(body, frame, values, rows));
        }
        Iterator<@Nullable Object> result = new Values(rows);
        if (routine.returnsSet()) {
            return result;
        }
        Object first = result.hasNext() ? result.next() : null;
        release(rows);
        return Collections.<@Nullable Object>singletonList(first).iterator();
    }

    private Body prepare(CallSite site, long oid, List<@Nullable Object> values) {
        Catalog catalog = caller.catalog();
        if (!(catalog.find(oid).orElse(null) instanceof Routine routine)) {
            throw SqlError.of(
                    SqlState.UNDEFINED_FUNCTION, "function with OID %d does not exist", oid);
        }
        caller.rights().require(oid, Privilege.EXECUTE);
        if (routine.isTrigger()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "trigger functions can only be called as triggers");
        }
        int inputs = routine.argumentsAmong(values.size());
        List<SqlType> types = List.copyOf(site.argumentTypes().subList(1, 1 + inputs));
        String collation = values.size() > inputs ? String.valueOf(values.getLast()) : null;
        return prepare(new RoutineInstance(routine, types, site.resultType(), collation));
    }

    private Body prepare(RoutineInstance instance) {
        if (instance.routine().body() instanceof Routine.Plpgsql) {
            return new ProceduralBody(instance, instance.program(), new ExpressionCache());
        }
        try {
            List<Statement> statements = instance.statements(caller.catalog());
            instance.requireResult(statements);
            return new SqlBody(instance, statements);
        } catch (SqlError error) {
            throw instance.blame(error);
        }
    }

    /// Gives the row that a trigger returns.
    @Nullable Object fire(TriggerEvent event, Identity identity, TransientTables tables) {
        caller.scope().cancellation().check();
        Optional<BuiltInTrigger> builtIn = BuiltInTrigger.find(event.trigger().function());
        if (builtIn.equals(Optional.of(BuiltInTrigger.SUPPRESS_REDUNDANT_UPDATES_TRIGGER))) {
            return event.rowIfChanged(builtIn.get().sqlName());
        }
        if (builtIn.isPresent()) {
            return builtIn.get()
                    .columnOf(event.trigger())
                    .fill(event.rowToWrite(builtIn.get().sqlName()));
        }
        ProceduralBody body = bodyOf(event.trigger(), identity);
        AtomicReference<@Nullable Object> row = new AtomicReference<>();
        inFrame(
                body.instance().routine(),
                identity,
                tables,
                frame -> body.fire(event, null, frame, row::set));
        return row.get();
    }

    /// See [BatchedFirings]. Returns whether one AFTER trigger has been fired for all these rows, and otherwise it has for none.
    boolean fireTogether(List<TriggerEvent> events, Identity identity) {
        Trigger trigger = events.getFirst().trigger();
        if (BuiltInTrigger.find(trigger.function()).isPresent()) {
            return false;
        }
        ProceduralBody body = bodyOf(trigger, identity);
        boolean[] done = {false};
        inFrame(
                body.instance().routine(),
                identity,
                TransientTables.NONE,
                frame ->
                        done[0] =
                                new BatchedFirings(frame)
                                        .run(
                                                held ->
                                                        events.forEach(
                                                                event ->
                                                                        body.fire(
                                                                                event, held, frame,
                                                                                _ -> {}))));
        return done[0];
    }

    private ProceduralBody bodyOf(Trigger trigger, Identity identity) {
        return triggerBodies.computeIfAbsent(
                new TriggerUse(trigger.oid(), identity.current().oid()), _ -> prepare(trigger));
    }

    private ProceduralBody prepare(Trigger trigger) {
        RoutineInstance instance =
                RoutineInstance.of(
                        (Routine) caller.catalog().find(trigger.function()).orElseThrow());
        return new ProceduralBody(instance, instance.program(), new ExpressionCache());
    }

    private static void run(
            Body body, RoutineFrame frame, List<@Nullable Object> arguments, ResultSpool rows) {
        switch (body) {
            case SqlBody sql -> runSql(sql, frame, arguments, rows);
            case ProceduralBody procedural -> interpret(procedural, frame, arguments, rows);
        }
    }

    /// Runs a call with its function's role and settings.
    private void inFrame(
            Routine routine,
            Identity invoker,
            TransientTables tables,
            Consumer<RoutineFrame> call) {
        RoutineFrame.descend(caller, () -> inTurn(routine, invoker, tables, call));
    }

    private void inTurn(
            Routine routine,
            Identity invoker,
            TransientTables tables,
            Consumer<RoutineFrame> call) {
        Catalog catalog = caller.catalog();
        Identity identity =
                routine.traits().securityDefiner()
                        ? new Identity(
                                caller.identity().session(),
                                catalog.role(catalog.access(routine.oid()).owner()),
                                true)
                        : invoker;
        List<Routine.Setting> settings = routine.traits().settings();
        turn.lock();
        Settings.Snapshot before = session.settings().snapshot();
        try {
            settings.forEach(
                    setting -> session.settings().set(setting.name(), setting.value(), true));
            boolean mayWrite = routine.traits().volatility() == Volatility.VOLATILE;
            RoutineFrame frame =
                    new RoutineFrame(
                            session,
                            new RoutineCaller.Statement(
                                    session, caller, identity, mayWrite, tables));
            call.accept(frame);
        } finally {
            settings.forEach(setting -> session.settings().revertLocal(setting.name(), before));
            turn.unlock();
        }
    }

    private static void runSql(
            SqlBody body, RoutineFrame frame, List<@Nullable Object> arguments, ResultSpool rows) {
        RoutineInstance instance = body.instance();
        AtomicInteger running = new AtomicInteger();
        CallStack.Frame entry =
                _ ->
                        List.of(
                                "SQL function \"%s\" statement %d"
                                        .formatted(instance.routine().name(), running.get()));
        frame.callStack().push(entry);
        try {
            for (int i = 0; i < body.statements().size(); i++) {
                running.set(i + 1);
                if (body.statements().get(i) instanceof Utility.Call call) {
                    Arguments own = new Arguments(instance.argumentTypes(), arguments);
                    frame.call(
                            ProcedureExecutor.queryOf(call, own, instance),
                            false,
                            ProcedureCall::requireNoOutputs);
                    continue;
                }
                if (!(body.statements().get(i) instanceof Plannable statement)) {
                    frame.runUtility(
                            body.statements().get(i),
                            new ProceduralHost.Parameters(
                                    QueryBinding.inBodyOf(instance), arguments));
                    continue;
                }
                int place = i;
                boolean last = place == body.statements().size() - 1;
                boolean keeps = last && !instance.returnsVoid();
                BatchSink sink =
                        batch -> {
                            if (keeps && (instance.routine().returnsSet() || rows.size() == 0)) {
                                rows.append(batch);
                            }
                            return true;
                        };
                frame.run(
                        new ProceduralHost.Query(
                                (planner, context) ->
                                        planner.planBody(
                                                instance, place, statement, last, arguments,
                                                context),
                                arguments),
                        _ -> sink);
            }
        } catch (SqlError error) {
            throw instance.blame(error);
        } finally {
            frame.callStack().pop(entry);
        }
    }

    private static void interpret(
            ProceduralBody body,
            RoutineFrame frame,
            List<@Nullable Object> arguments,
            ResultSpool rows) {
        List<SqlType> column = List.of(body.instance().result());
        List<@Nullable Object[]> page = new ArrayList<>();
        Runnable flush =
                () -> {
                    rows.append(Batch.ofRows(column, page));
                    page.clear();
                };
        Interpreter.call(
                body.instance(),
                body.program(),
                arguments,
                body.expressions(),
                frame,
                value -> {
                    page.add(new Object[] {value});
                    if (page.size() == Batch.TARGET_ROWS) {
                        flush.run();
                    }
                });
        flush.run();
    }

    private void release(ResultSpool rows) {
        if (unread.remove(rows)) {
            rows.close();
        }
    }

    @Override
    public void close() {
        unread.forEach(this::release);
    }

    /// Reads the one column of a result.
    private final class Values implements Iterator<@Nullable Object> {
        private final ResultSpool rows;
        private final List<@Nullable Object> page = new ArrayList<>();
        private int place;
        private long read;

        Values(ResultSpool rows) {
            this.rows = rows;
        }

        @Override
        public boolean hasNext() {
            if (place == page.size() && read < rows.size()) {
                page.clear();
                place = 0;
                rows.read(read, Math.min(rows.size(), read + Batch.TARGET_ROWS), this::take);
                read += page.size();
            }
            if (read == rows.size()) {
                release(rows);
            }
            return place < page.size();
        }

        private void take(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
                page.add(batch.column(0).get(row));
            }
        }

        @Override
        public @Nullable Object next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return page.get(place++);
        }
    }
}
