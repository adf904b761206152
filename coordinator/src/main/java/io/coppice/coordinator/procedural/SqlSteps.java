package io.coppice.coordinator.procedural;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Into;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs the SQL of one call, written or computed.
final class SqlSteps {
    private final CallFrame frame;

    private long rowCount;

    SqlSteps(CallFrame frame) {
        this.frame = frame;
    }

    /// That of the last statement.
    long rowCount() {
        return rowCount;
    }

    void noteRows(long count) {
        rowCount = count;
        frame.setFound(count > 0);
    }

    void perform(Sql query) {
        noteRows(
                frame.within(
                        query.text(),
                        () -> frame.host().run(frame.queryOf(query), _ -> _ -> true)));
    }

    void run(Procedural.Run step) {
        if (step.source() instanceof Procedural.Dynamic dynamic) {
            execute(DynamicSql.of(dynamic, frame), step.into());
            return;
        }
        Sql sql = ((Procedural.Written) step.source()).sql();
        HeldInserts held = frame.heldInserts();
        if (held != null && step.into() == null) {
            held.add(sql, frame);
            noteRows(1);
            return;
        }
        IntoClause into = step.into() == null ? null : IntoClause.of(frame, step.into(), sql);
        if (sql.statement() instanceof Plannable) {
            noteRows(run(sql.text(), frame.queryOf(sql), into, true));
            return;
        }
        if (RowSources.isReport(sql.statement())) {
            rowCount = read(new RowSources(frame).toRead(step.source()), into);
            if (into == null) {
                throw noDestination();
            }
            return;
        }
        if (sql.statement() instanceof Utility.Call && step.into() == null) {
            within(sql.text(), () -> new ProcedureCalls(frame).call(sql));
            rowCount = 0;
            return;
        }
        if (sql.statement() instanceof Utility.Do block && step.into() == null) {
            within(sql.text(), () -> frame.host().runAnonymous(block));
            rowCount = 0;
            return;
        }
        runUtility(sql.text(), sql.statement(), frame.parametersOf(sql), step.into());
    }

    private void execute(DynamicSql dynamic, @Nullable Into into) {
        List<Sourced<Statement>> statements = dynamic.statements();
        rowCount = 0;
        for (int i = 0; i < statements.size(); i++) {
            Sourced<Statement> each = statements.get(i);
            Into result = i == statements.size() - 1 ? into : null;
            IntoClause clause = result == null ? null : IntoClause.of(frame, result, dynamic);
            if (each.node() instanceof Plannable) {
                rowCount = run(each.text(), dynamic.queryOf(each), clause, false);
            } else if (RowSources.isReport(each.node())) {
                rowCount = read(new RowSources(frame).toRead(each, dynamic), clause);
            } else if (each.node() instanceof Utility.Call call) {
                within(
                        each.text(),
                        () -> new ProcedureCalls(frame).execute(call, dynamic.arguments(), result));
            } else {
                runUtility(each.text(), each.node(), dynamic.parameters(), result);
            }
        }
    }

    private void runUtility(
            String text,
            Statement statement,
            ProceduralHost.Parameters parameters,
            @Nullable Into into) {
        rowCount = frame.within(text, () -> frame.host().runUtility(statement, parameters));
        if (into != null) {
            throw noData();
        }
    }

    /// @param written whether it stands in the body, where a result must be taken
    private long run(
            String text, ProceduralHost.Query query, @Nullable IntoClause into, boolean written) {
        FirstRows rows = new FirstRows(into == null ? Integer.MAX_VALUE : into.enough());
        long count = frame.within(text, () -> frame.host().run(query, rows::of));
        StatementDescription description = rows.description();
        boolean isQuery = description.command() == StatementDescription.Command.SELECT;
        if (into == null) {
            if (written && description.returnsRows()) {
                throw isQuery
                        ? noDestination()
                                .hint(
                                        "If you want to discard the results of a SELECT, use PERFORM instead.")
                        : noDestination();
            }
            return count;
        }
        if (!description.returnsRows()) {
            throw noData();
        }
        into.take(rows.first(), rows.hasSeveral(), description.columns(), !isQuery);
        return written ? Math.min(count, 1) : count;
    }

    /// Closes them, and returns their number.
    private static long read(ProceduralHost.Rows rows, @Nullable IntoClause into) {
        try (rows) {
            RowStream stream = new RowStream(rows, 1);
            Value first = stream.hasNext() ? stream.next() : null;
            long others = rows.fetch(Utility.Fetch.Direction.FORWARD, Long.MAX_VALUE, _ -> {});
            if (into != null) {
                into.take(first, others > 0, rows.columns(), false);
            }
            return first == null ? 0 : 1 + others;
        }
    }

    private static SqlError noDestination() {
        return SqlError.of(SqlState.SYNTAX_ERROR, "query has no destination for result data");
    }

    static SqlError noData() {
        return SqlError.of(
                SqlState.SYNTAX_ERROR, "INTO used with a command that cannot return data");
    }

    private void within(String text, Runnable work) {
        var _ =
                frame.within(
                        text,
                        () -> {
                            work.run();
                            return work;
                        });
    }
}
