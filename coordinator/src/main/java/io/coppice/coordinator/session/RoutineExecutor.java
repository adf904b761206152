package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.txn.Isolation;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs the bodies of the functions that one statement calls, one call at a time.
///
/// Each statement of a volatile function nests in the caller and sees all that has been done before it. Any other
/// function reads just what its caller does.
final class RoutineExecutor implements AutoCloseable {
    private static final int MAX_DEPTH = 1000;

    /// As many calls as fit on any thread's stack.
    private static final int SHALLOW_DEPTH = 32;

    private final Session session;
    private final StatementContext caller;
    private final ReentrantLock turn = new ReentrantLock();
    private final Set<ResultSpool> unread = ConcurrentHashMap.newKeySet();

    private record Body(RoutineInstance instance, List<Statement> statements) {}

    RoutineExecutor(Session session, StatementContext caller) {
        this.session = session;
        this.caller = caller;
    }

    /// See `RoutineRunner`.
    Iterator<@Nullable Object> call(CallSite site, long oid, List<@Nullable Object> values) {
        if (caller.depth() >= MAX_DEPTH) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "stack depth limit exceeded")
                    .detail("Functions may call each other at most %d levels deep.", MAX_DEPTH);
        }
        caller.scope().cancellation().check();
        Body body = site.memo(oid, _ -> prepare(site, oid));
        Routine routine = body.instance().routine();
        ResultSpool rows = new ResultSpool(session.shared().spillFolder);
        unread.add(rows);
        if (!(routine.traits().strict() && values.contains(null))) {
            Arguments arguments = new Arguments(body.instance().argumentTypes(), values);
            Supplier<ResultSpool> work = () -> runInTurn(body, arguments, rows);
            var _ = caller.depth() < SHALLOW_DEPTH ? work.get() : DeepStack.call(work);
        }
        Iterator<@Nullable Object> result = new Values(rows);
        if (routine.returnsSet()) {
            return result;
        }
        Object first = result.hasNext() ? result.next() : null;
        release(rows);
        return Collections.<@Nullable Object>singletonList(first).iterator();
    }

    private Body prepare(CallSite site, long oid) {
        Catalog catalog = caller.catalog();
        if (!(catalog.find(oid).orElse(null) instanceof Routine routine)) {
            throw SqlError.of(
                    SqlState.UNDEFINED_FUNCTION, "function with OID %d does not exist", oid);
        }
        caller.rights().require(oid, Privilege.EXECUTE);
        List<SqlType> types = site.argumentTypes();
        RoutineInstance instance =
                new RoutineInstance(
                        routine, List.copyOf(types.subList(1, types.size())), site.resultType());
        try {
            List<Statement> statements = instance.statements(catalog);
            instance.requireResult(statements);
            return new Body(instance, statements);
        } catch (SqlError error) {
            throw instance.blame(error);
        }
    }

    private ResultSpool runInTurn(Body body, Arguments arguments, ResultSpool rows) {
        Routine routine = body.instance().routine();
        Catalog catalog = caller.catalog();
        Identity identity =
                routine.traits().securityDefiner()
                        ? new Identity(
                                caller.identity().session(),
                                catalog.role(catalog.access(routine.oid()).owner()),
                                true)
                        : caller.identity();
        List<Routine.Setting> settings = routine.traits().settings();
        turn.lock();
        Settings.Snapshot before = session.settings().snapshot();
        try {
            settings.forEach(
                    setting -> session.settings().set(setting.name(), setting.value(), true));
            for (int i = 0; i < body.statements().size(); i++) {
                int place = i;
                caller.runInside(
                        identity,
                        isVolatile(routine),
                        context -> run(context, body, place, arguments, rows));
            }
            return rows;
        } catch (SqlError error) {
            throw body.instance().blame(error);
        } finally {
            settings.forEach(setting -> session.settings().revertLocal(setting.name(), before));
            turn.unlock();
        }
    }

    private static boolean isVolatile(Routine routine) {
        return routine.traits().volatility() == Volatility.VOLATILE;
    }

    private void run(
            StatementContext context, Body body, int place, Arguments arguments, ResultSpool rows) {
        Statement statement = body.statements().get(place);
        RoutineInstance instance = body.instance();
        boolean mayWrite = isVolatile(instance.routine());
        if (!(statement instanceof Plannable plannable)) {
            if (!mayWrite) {
                throw notVolatile("a utility statement");
            }
            runUtility(context, statement);
            return;
        }
        boolean last = place == body.statements().size() - 1;
        PlannedStatement planned =
                session.shared()
                        .planner
                        .planBody(
                                instance,
                                place,
                                plannable,
                                last,
                                arguments.values(),
                                context.planning());
        StatementDescription description = planned.description();
        if (description.writes() && !mayWrite) {
            throw notVolatile(
                    plannable instanceof Query
                            ? "a query that changes or locks rows"
                            : description.command().name());
        }
        if (mayWrite
                && !description.needs().isEmpty()
                && session.block().transaction().isolation() != Isolation.REPEATABLE_READ) {
            context.scope().editor().readLatest();
        }
        boolean keeps = last && !instance.returnsVoid();
        context.run(
                planned,
                arguments,
                false,
                batch -> {
                    context.scope().cancellation().check();
                    if (keeps && (instance.routine().returnsSet() || rows.size() == 0)) {
                        rows.append(batch);
                    }
                    return true;
                });
    }

    private void runUtility(StatementContext context, Statement statement) {
        switch (statement) {
            case Ddl ddl when !ddl.needsOwnTransaction() -> {
                context.requireWritable("DDL");
                context.ddl().run(ddl);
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
            case Utility.LockTables lock -> context.ddl().lock(lock);
            case Utility.Vacuum analyze when !analyze.vacuum() ->
                    context.ddl().vacuum(analyze).run();
            default -> throw SqlError.unsupported("this kind of statement in a function");
        }
    }

    private static SqlError notVolatile(String what) {
        return SqlError.of(
                SqlState.FEATURE_NOT_SUPPORTED,
                "%s is not allowed in a non-volatile function",
                what);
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
