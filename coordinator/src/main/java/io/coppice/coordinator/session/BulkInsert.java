package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.coordinator.txn.SessionSequences;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs many executions of a one-row INSERT as one statement, which visits each shard once, and answers each as
/// if it had run alone. If that statement fails, it is undone, with what it drew from sequences, and smaller
/// ones take its place. So every error comes from the execution that has it.
final class BulkInsert {
    /// Fewer executions than this are not worth halving.
    private static final int MIN_HALVED = 16;

    /// Shards take their locks side by side, so an upsert that waited could deadlock with a client that keeps
    /// to the same order of keys. It gives its locks up instead.
    private static final LockWaits.Timeouts IMPATIENT = LockWaits.Timeouts.of(10);

    private enum Outcome {
        STORED,

        /// Some rows fail, have the same key, or are locked. The others may yet go together.
        OBSTRUCTED,

        UNSUITED
    }

    private final Session session;
    private final List<Execution> executions;
    private final Prepared prepared;
    private final Sourced<Plannable.Insert> single;
    private final ResultSpool returned;

    /// The places of the executions that have inserted or updated a row.
    private final BitSet affected = new BitSet();

    private BulkInsert(Session session, List<Execution> executions, ResultSpool returned) {
        this.session = session;
        this.executions = executions;
        this.returned = returned;
        prepared = executions.getFirst().portal().prepared();
        single = insertOf(prepared);
    }

    private static Sourced<Plannable.Insert> insertOf(Prepared prepared) {
        Sourced<Statement> statement = requireNonNull(prepared.statement());
        return new Sourced<>((Plannable.Insert) statement.node(), statement.text());
    }

    /// @param portal of a statement that [ArrayInsert#suits]
    static boolean isIndependent(Session session, Portal portal) {
        PlannedStatement planned =
                session.outsideStatement().plan(insertOf(portal.prepared()), portal.arguments);
        return RowIndependence.ofValues(planned.plan(), 0);
    }

    /// @param executions of one statement that [ArrayInsert#suits]
    static void run(Session session, List<Execution> executions, Consumer<String> tags) {
        if (executions.size() == 1) {
            runAlone(session, executions.getFirst(), tags);
            return;
        }
        try {
            runTogether(session, executions, tags);
        } finally {
            session.transactions().sequences().dropReturned();
        }
    }

    private static void runAlone(Session session, Execution execution, Consumer<String> tags) {
        execution.earlierAnswers().run();
        tags.accept(session.execute(execution.portal(), 0, execution.receiver()).orElseThrow());
    }

    private static void runTogether(
            Session session, List<Execution> executions, Consumer<String> tags) {
        Outcome outcome;
        try (ResultSpool returned = new ResultSpool(session.shared().spillFolder)) {
            BulkInsert bulk = new BulkInsert(session, executions, returned);
            outcome = session.asStatement(requireNonNull(bulk.prepared.statement()), bulk::store);
            if (outcome == Outcome.STORED) {
                bulk.answer(tags);
                return;
            }
        }
        int count = executions.size();
        if (outcome == Outcome.OBSTRUCTED && count >= MIN_HALVED) {
            runTogether(session, executions.subList(0, count / 2), tags);
            runTogether(session, executions.subList(count / 2, count), tags);
        } else {
            executions.forEach(execution -> runAlone(session, execution, tags));
        }
    }

    private Outcome store() {
        SessionSequences sequences = session.transactions().sequences();
        LockWaits.Timeouts timeouts =
                single.node().onConflict() != null
                        ? IMPATIENT
                        : StatementContext.timeoutsOf(session.settings());
        try {
            Outcome outcome =
                    StatementContext.execute(
                            session,
                            session.cancellation(),
                            timeouts,
                            context -> {
                                sequences.startTrial();
                                return attempt(context);
                            });
            sequences.keepTrial();
            return outcome;
        } catch (SqlError error) {
            return outcomeOf(error);
        } finally {
            sequences.undoTrial();
        }
    }

    /// Throws what is no matter of the statement or its rows, such as a cancellation.
    private Outcome outcomeOf(SqlError error) {
        boolean gaveUp =
                error.state() == SqlState.LOCK_NOT_AVAILABLE && single.node().onConflict() != null;
        if (gaveUp || error.state().code().matches("2[123].*")) {
            return Outcome.OBSTRUCTED;
        }
        if (error.state() == SqlState.SERIALIZATION_FAILURE
                || error.state().code().matches("(0A|42|54).*")) {
            return Outcome.UNSUITED;
        }
        throw error;
    }

    private Outcome attempt(StatementContext context) {
        long start = System.nanoTime();
        List<Arguments> arguments =
                Lists.map(executions, execution -> execution.portal().arguments);
        // A column that is given DEFAULT needs a privilege too, and only this plan names it.
        PlannedStatement one = context.plan(single, arguments.getFirst());
        context.authorize(one);
        if (!(context.names().relation(single.node().target().name()) instanceof Table table)
                || !RowIndependence.ofValues(one.plan(), 0)
                || !RowIndependence.ofConstraints(one.plan(), table, context.catalog())) {
            return Outcome.UNSUITED;
        }
        ArrayInsert bulk = ArrayInsert.of(single, table, arguments);
        PlannedStatement planned = bulk == null ? null : plan(bulk, context);
        if (bulk == null || planned == null) {
            return Outcome.UNSUITED;
        }

        QueryProfile profile =
                context.run(planned, bulk.arguments(), false, collector(planned, bulk.skipsRows()));
        session.shared()
                .statistics
                .record(
                        session.database().oid(),
                        context.identity().current().oid(),
                        bulk.statement().text(),
                        System.nanoTime() - start,
                        affected.cardinality(),
                        profile);
        return Outcome.STORED;
    }

    private static @Nullable PlannedStatement plan(ArrayInsert bulk, StatementContext context) {
        PlannedStatement planned = context.plan(bulk.statement(), bulk.arguments());
        // An init plan would run once for all the rows.
        if (!planned.plan().initPlans().isEmpty() || !RowIndependence.ofValues(planned.plan(), 1)) {
            return null;
        }
        return bulk.skipsRows() ? RowNumbers.addTo(planned) : planned;
    }

    /// Takes the statement's rows, which come in the order of the executions.
    private BatchSink collector(PlannedStatement planned, boolean numbered) {
        affected.clear();
        returned.clear();
        List<ResultColumn> columns = planned.description().columns();
        Consumer<Batch> keep =
                prepared.columns() == null
                        ? _ -> {}
                        : prepared.guard((_, _) -> returned::append)
                                .start(columns, session.valueText());
        List<Integer> shown = Lists.range(0, columns.size());
        return batch -> {
            for (int row = 0; row < batch.size(); row++) {
                affected.set(
                        numbered
                                ? ((Long) batch.column(shown.size()).value(row)).intValue() - 1
                                : affected.length());
            }
            keep.accept(batch.select(shown));
            return true;
        };
    }

    private void answer(Consumer<String> tags) {
        session.block().count(executions.size());
        List<ResultColumn> columns = prepared.columns();
        ValueText valueText = session.valueText();
        long row = 0;
        for (int place = 0; place < executions.size(); place++) {
            Execution execution = executions.get(place);
            execution.portal().started = true;
            execution.earlierAnswers().run();
            if (columns != null && affected.get(place)) {
                returned.read(row, row + 1, execution.receiver().start(columns, valueText));
                row++;
            }
            tags.accept(affected.get(place) ? "INSERT 0 1" : "INSERT 0 0");
        }
    }
}
