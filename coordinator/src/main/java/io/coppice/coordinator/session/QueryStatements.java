package io.coppice.coordinator.session;

import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.explain.ExplainOptions;
import io.coppice.planner.explain.Explainer;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import java.util.List;
import java.util.function.Consumer;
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
                    StatementContext.execute(
                            session,
                            session.cancellation(),
                            context -> runOnce(context, statement, arguments, output, heldBack));
            if (outcome.description().returnsRows()) {
                release(heldBack, output.to(outcome.description()));
            }
            session.shared()
                    .statistics
                    .record(
                            session.database().oid(),
                            outcome.role(),
                            statement.text(),
                            System.nanoTime() - start,
                            outcome.rows(),
                            outcome.profile());
            StatementDescription.Command command = outcome.description().command();
            return command
                    + (command == StatementDescription.Command.INSERT ? " 0 " : " ")
                    + outcome.rows();
        }
    }

    private static Outcome runOnce(
            StatementContext context,
            Sourced<? extends Plannable> statement,
            Arguments arguments,
            Output output,
            ResultSpool heldBack) {
        PlannedStatement planned = context.plan(statement, arguments.types());
        StatementDescription description = planned.description();
        heldBack.clear();
        output.holdBack(context.cluster().topology().replicas() > 1 ? RETRIABLE_BYTES : 0);
        CountingSink sink =
                new CountingSink(
                        batch -> {
                            context.scope().cancellation().check();
                            if (description.writes()
                                    ? description.returnsRows()
                                    : output.holdsBack(batch)) {
                                heldBack.append(batch);
                            } else if (!description.writes()) {
                                context.scope().forbidRestart();
                                release(heldBack, output.to(description));
                                output.to(description).accept(batch);
                            }
                            return true;
                        });
        QueryProfile profile = context.run(planned, arguments, false, sink);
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
                context -> {
                    long start = System.nanoTime();
                    PlannedStatement planned = context.plan(statement, arguments.types());
                    context.authorize(planned);
                    long plannedAt = System.nanoTime();
                    QueryProfile profile =
                            options.analyze()
                                    ? context.run(planned, arguments, true, _ -> true)
                                    : null;
                    Explainer.Run run =
                            new Explainer.Run(
                                    plannedAt - start, System.nanoTime() - plannedAt, profile);
                    return Explainer.explain(
                            planned.plan(),
                            List.copyOf(arguments.constantsFor(planned)),
                            options,
                            run,
                            context.planning());
                });
    }

    /// Takes the snapshot and the locks of a query that only reads, and leaves the reading to the cursor.
    Cursor open(
            Sourced<? extends Plannable> statement,
            Arguments arguments,
            Prepared promise,
            boolean scrolls) {
        ResultSpool rows = new ResultSpool(session.shared().spillFolder);
        ValueText valueText = session.valueText();
        PausableQuery query =
                new PausableQuery(
                        session.shared().cursorThreads,
                        self ->
                                StatementContext.execute(
                                        session,
                                        self.cancellation(),
                                        context ->
                                                runPausably(
                                                        context, statement, arguments, promise,
                                                        rows, valueText, self)));
        query.resume(session.cancellation());
        return new Cursor(rows, scrolls, () -> query.resume(session.cancellation()), query::close);
    }

    private static ResultSpool runPausably(
            StatementContext context,
            Sourced<? extends Plannable> statement,
            Arguments arguments,
            Prepared promise,
            ResultSpool rows,
            ValueText valueText,
            PausableQuery self) {
        PlannedStatement planned = context.plan(statement, arguments.types());
        Consumer<Batch> store =
                promise.guard((_, _) -> rows::append)
                        .start(planned.description().columns(), valueText);
        context.authorize(planned);
        context.scope().admit(planned.plan());
        context.scope().forbidRestart();
        if (self.pause()) {
            context.run(
                    planned,
                    arguments,
                    false,
                    batch -> {
                        store.accept(batch);
                        return self.pause();
                    });
        }
        return rows;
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
