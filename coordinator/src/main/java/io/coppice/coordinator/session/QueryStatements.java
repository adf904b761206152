package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.explain.ExplainOptions;
import io.coppice.planner.explain.Explainer;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Utility;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs the statements that go to the planner: to their end, for EXPLAIN, or behind a cursor.
record QueryStatements(Session session) {
    /// Where a leader can fail over, a read holds back this much, so that it can start again unseen.
    /// A write, which may have to at any time, holds back all its rows.
    private static final long RETRIABLE_BYTES = 4 << 20;

    private record Outcome(
            long role, StatementDescription description, long rows, QueryProfile profile) {}

    /// Returns the command tag.
    String run(
            Sourced<? extends Plannable> statement, Arguments arguments, ResultReceiver receiver) {
        long start = System.nanoTime();
        ValueText valueText = session.valueText();
        Output output = new Output(receiver, valueText);
        try (ResultSpool heldBack = new ResultSpool(session.shared().spillFolder)) {
            Outcome outcome =
                    StatementContext.executePlan(
                            session,
                            context -> runOnce(context, statement, arguments, output, heldBack));
            if (outcome.description().returnsRows()) {
                release(heldBack, output.to(outcome.description()));
            }
            count(statement.text(), System.nanoTime() - start, outcome);
            StatementDescription.Command command = outcome.description().command();
            return command
                    + (command == StatementDescription.Command.INSERT ? " 0 " : " ")
                    + outcome.rows();
        }
    }

    private Outcome runOnce(
            StatementContext context,
            Sourced<? extends Plannable> statement,
            Arguments arguments,
            Output output,
            ResultSpool heldBack) {
        PlannedStatement planned = context.plan(statement, arguments);
        StatementDescription description = planned.description();
        heldBack.clear();
        output.holdBack(context.cluster().topology().replicas() > 1 ? RETRIABLE_BYTES : 0);
        CountingSink sink =
                new CountingSink(
                        batch -> {
                            context.scope().cancellation().check();
                            boolean writes = description.writes() || context.scope().wrote();
                            if (writes ? description.returnsRows() : output.holdsBack(batch)) {
                                heldBack.append(batch);
                            } else if (!writes) {
                                context.scope().forbidRestart();
                                release(heldBack, output.to(description));
                                output.to(description).accept(batch);
                            }
                            return true;
                        });
        QueryProfile profile = context.run(planned, arguments, false, sink);
        context.reportToCursor(description.command(), sink.rows());
        return new Outcome(context.identity().current().oid(), description, sink.rows(), profile);
    }

    private static void release(ResultSpool heldBack, Consumer<Batch> client) {
        heldBack.read(0, heldBack.size(), client);
        heldBack.clear();
    }

    List<String> explain(
            Sourced<? extends Plannable> statement, Arguments arguments, ExplainOptions options) {
        return StatementContext.execute(
                session,
                session.cancellation(),
                context ->
                        explain(
                                context,
                                () -> context.planAsWritten(statement, arguments),
                                arguments.values(),
                                options));
    }

    static List<String> explain(
            StatementContext context,
            Supplier<PlannedStatement> planner,
            List<@Nullable Object> values,
            ExplainOptions options) {
        long start = System.nanoTime();
        PlannedStatement planned = planner.get();
        Arguments arguments = new Arguments(planned.description().parameterTypes(), values);
        context.authorize(planned);
        long plannedAt = System.nanoTime();
        QueryProfile profile =
                options.analyze() ? context.run(planned, arguments, true, _ -> true) : null;
        Explainer.Run run =
                new Explainer.Run(plannedAt - start, System.nanoTime() - plannedAt, profile);
        return Explainer.explain(
                planned.plan(),
                List.copyOf(arguments.constantsFor(planned)),
                options,
                run,
                context.planning());
    }

    /// Takes the transaction's snapshot, and keeps the tables that a statement names as they are.
    void lockTablesOf(Sourced<? extends Plannable> statement, List<SqlType> parameterTypes) {
        StatementContext.execute(
                session,
                session.cancellation(),
                context -> {
                    StatementScope scope = context.scope();
                    for (long oid : context.describe(statement, parameterTypes).relationsNamed()) {
                        if (scope.catalog().find(oid).orElse(null) instanceof Table) {
                            scope.lock(oid, TableLock.ACCESS_SHARE, false);
                        }
                    }
                    return scope.handle();
                });
    }

    /// Takes the snapshot and the locks of a query that only reads, and leaves the reading to the cursor.
    Cursor open(Sourced<? extends Plannable> statement, Arguments arguments, Prepared promise) {
        return open(
                statement.text(),
                context -> context.plan(statement, arguments),
                arguments,
                promise,
                Utility.DeclareCursor.Scroll.NO_SCROLL);
    }

    /// Gives a portal the cursor that DECLARE asks for.
    void declare(Portal portal, Utility.DeclareCursor declare) {
        Plannable query = declare.query().node();
        AtomicReference<@Nullable StatementDescription> described = new AtomicReference<>();
        Function<StatementContext, PlannedStatement> planner =
                context -> {
                    PlannedStatement planned =
                            Planner.planCursor(query, portal.arguments.types(), context.planning());
                    described.set(planned.description());
                    return planned;
                };
        Cursor cursor =
                open(
                        declare.query().text(),
                        planner,
                        portal.arguments,
                        portal.prepared(),
                        declare.scroll());
        StatementDescription description = requireNonNull(described.get());
        if (declare.scroll() == Utility.DeclareCursor.Scroll.UNSPECIFIED
                && !description.scrolls()) {
            cursor.forbidScroll();
        }
        List<ResultColumn> all = description.columns();
        List<ResultColumn> further = all.subList(widthOf(portal.prepared()), all.size());
        ChangedRows.hideFrom(cursor, query, further, session);
        portal.cursor = cursor;
        portal.position =
                new CursorPosition(declare.name(), cursor, further, CursorPosition.pinsRows(query));
        portal.started = true;
    }

    private static int widthOf(Prepared promise) {
        return requireNonNull(promise.columns()).size();
    }

    private Cursor open(
            String text,
            Function<StatementContext, PlannedStatement> planner,
            Arguments arguments,
            Prepared promise,
            Utility.DeclareCursor.Scroll scroll) {
        ResultSpool rows = new ResultSpool(session.shared().spillFolder);
        ValueText valueText = session.valueText();
        BiFunction<StatementContext, PausableQuery, ResultSpool> attempt =
                (context, self) -> {
                    PlannedStatement planned = planner.apply(context);
                    List<ResultColumn> shown =
                            Lists.filter(planned.description().columns(), CursorRows::isShown);
                    rows.clear();
                    Consumer<Batch> store =
                            promise.guard((_, _) -> rows::append).start(shown, valueText);
                    runPausably(context, planned, arguments, store, self)
                            .ifPresent(outcome -> count(text, self.workedNanos(), outcome));
                    return rows;
                };
        PausableQuery query =
                new PausableQuery(
                        session.shared().cursorThreads,
                        self ->
                                StatementContext.execute(
                                        session,
                                        self.cancellation(),
                                        context -> attempt.apply(context, self)));
        query.resume(session.cancellation());
        return new Cursor(
                rows,
                widthOf(promise),
                scroll,
                () -> query.resume(session.cancellation()),
                query::close);
    }

    /// A query that locks rows may have to start again, so it runs to its end at once.
    /// Empty if the cursor was closed unread.
    private static Optional<Outcome> runPausably(
            StatementContext context,
            PlannedStatement planned,
            Arguments arguments,
            Consumer<Batch> store,
            PausableQuery self) {
        boolean pauses = !planned.description().writes();
        if (pauses) {
            context.authorize(planned);
            context.scope().admit(planned.plan());
            context.scope().forbidRestart();
        }
        if (pauses && !self.pause()) {
            return Optional.empty();
        }
        CountingSink sink =
                new CountingSink(
                        batch -> {
                            store.accept(batch);
                            return !pauses || self.pause();
                        });
        QueryProfile profile = context.run(planned, arguments, false, sink);
        return Optional.of(
                new Outcome(
                        context.identity().current().oid(),
                        planned.description(),
                        sink.rows(),
                        profile));
    }

    private void count(String text, long nanos, Outcome outcome) {
        session.shared()
                .statistics
                .record(
                        session.database().oid(),
                        outcome.role(),
                        text,
                        nanos,
                        outcome.rows(),
                        outcome.profile());
    }

    /// Starts the result only when it must, since an attempt that has sent nothing can be made again.
    private static final class Output {
        private final ResultReceiver receiver;
        private final ValueText valueText;
        private @Nullable Consumer<Batch> rows;
        private long roomBytes;

        Output(ResultReceiver receiver, ValueText valueText) {
            this.receiver = receiver;
            this.valueText = valueText;
        }

        void holdBack(long bytes) {
            roomBytes = bytes;
        }

        /// Counts a batch, and tells whether it fits with those before it. Empty rows count too.
        boolean holdsBack(Batch batch) {
            roomBytes -= roomBytes > 0 ? batch.dataBytes() + batch.size() : 0;
            return roomBytes > 0;
        }

        Consumer<Batch> to(StatementDescription description) {
            if (rows == null) {
                rows = receiver.start(description.columns(), valueText);
            }
            return rows;
        }
    }
}
