package io.coppice.coordinator.procedural;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Into;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Target;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.function.Supplier;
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
                within(query.text(), () -> frame.host().run(frame.queryOf(query), _ -> _ -> true)));
    }

    void run(Procedural.Run step) {
        if (step.source() instanceof Procedural.Dynamic dynamic) {
            execute(dynamic, step.into());
            return;
        }
        Sql sql = ((Procedural.Written) step.source()).sql();
        HeldInserts held = frame.heldInserts();
        if (held != null && step.into() == null) {
            held.add(sql, frame);
            noteRows(1);
            return;
        }
        if (sql.statement() instanceof Plannable) {
            noteRows(run(sql.text(), frame.queryOf(sql), step.into(), true));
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
        try {
            runUtility(sql.text(), sql.statement(), step.into());
        } catch (SqlError error) {
            boolean mayMeanVariable =
                    sql.statement() instanceof Ddl.CreateTableAs
                            && !sql.variables().isEmpty()
                            && (error.state() == SqlState.UNDEFINED_COLUMN
                                    || error.state() == SqlState.UNDEFINED_PARAMETER);
            throw mayMeanVariable
                    ? SqlError.unsupported("a variable in CREATE TABLE AS")
                            .hint("Create the table, and then insert its rows.")
                    : error;
        }
    }

    private void execute(Procedural.Dynamic dynamic, @Nullable Into into) {
        List<Sourced<Statement>> statements = statementsOf(dynamic);
        List<Value> arguments = argumentsOf(dynamic);
        rowCount = 0;
        for (int i = 0; i < statements.size(); i++) {
            Sourced<Statement> each = statements.get(i);
            Into result = i == statements.size() - 1 ? into : null;
            if (each.node() instanceof Plannable) {
                rowCount = run(each.text(), queryOf(each, arguments), result, false);
            } else if (each.node() instanceof Utility.Call call) {
                within(
                        each.text(),
                        () -> new ProcedureCalls(frame).execute(call, arguments, result));
            } else {
                runUtility(each.text(), each.node(), result);
            }
        }
    }

    private List<Sourced<Statement>> statementsOf(Procedural.Dynamic dynamic) {
        String text = frame.textOf(dynamic.text());
        if (text == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "query string argument of EXECUTE is null");
        }
        return Parser.parse(text);
    }

    private List<Value> argumentsOf(Procedural.Dynamic dynamic) {
        return Lists.map(dynamic.arguments(), each -> frame.evaluate(each, null));
    }

    private static ProceduralHost.Query queryOf(
            Sourced<Statement> statement, List<Value> arguments) {
        Sourced<Plannable> plannable =
                new Sourced<>((Plannable) statement.node(), statement.text());
        List<SqlType> types = Lists.map(arguments, Value::type);
        List<@Nullable Object> values = CallFrame.boxed(arguments);
        return new ProceduralHost.Query(
                (planner, context) -> planner.plan(plannable, types, values, context), values);
    }

    private void runUtility(String text, Statement statement, @Nullable Into into) {
        within(text, () -> frame.host().runUtility(statement));
        rowCount = 0;
        if (into != null) {
            throw noData();
        }
    }

    /// @param written whether it stands in the body, where a result must be taken and a write must give one row
    private long run(
            String text, ProceduralHost.Query query, @Nullable Into into, boolean written) {
        FirstRows rows =
                new FirstRows(into == null || !written ? Integer.MAX_VALUE : into.strict() ? 2 : 1);
        long count = within(text, () -> frame.host().run(query, rows::of));
        StatementDescription description = rows.description();
        boolean isQuery = description.command() == StatementDescription.Command.SELECT;
        if (into == null) {
            if (written && description.returnsRows()) {
                SqlError error =
                        SqlError.of(
                                SqlState.SYNTAX_ERROR, "query has no destination for result data");
                throw isQuery
                        ? error.hint(
                                "If you want to discard the results of a SELECT, use PERFORM instead.")
                        : error;
            }
            return count;
        }
        if (!description.returnsRows()) {
            throw noData();
        }
        if (rows.isEmpty() && into.strict()) {
            throw SqlError.of(SqlState.NO_DATA_FOUND, "query returned no rows");
        }
        if (rows.hasSeveral() && (into.strict() || (written && !isQuery))) {
            throw SqlError.of(SqlState.TOO_MANY_ROWS, "query returned more than one row")
                    .hint("Make sure the query returns a single row, or use LIMIT 1.");
        }
        frame.assignRow(into.targets(), rows.firstOrNulls());
        return written ? Math.min(count, 1) : count;
    }

    static SqlError noData() {
        return SqlError.of(
                SqlState.SYNTAX_ERROR, "INTO used with a command that cannot return data");
    }

    private static void within(String text, Runnable work) {
        var _ =
                within(
                        text,
                        () -> {
                            work.run();
                            return work;
                        });
    }

    /// An error that points into a statement needs no line to say which.
    private static <T> T within(String text, Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlError error) {
            boolean located = error.report().fields().containsKey(SqlError.Field.POSITION);
            throw located ? error : error.within("SQL statement \"" + text + "\"");
        }
    }

    record Opened(ProceduralHost.Rows rows, Sourced<Statement> query) {}

    /// The caller closes them.
    ProceduralHost.Rows rowsOf(Procedural.Source source) {
        return open(source, false).rows();
    }

    Opened open(Procedural.Source source, boolean scrolls) {
        return switch (source) {
            case Procedural.Written(Sql sql) -> {
                requireQuery(sql.statement());
                yield new Opened(
                        within(sql.text(), () -> frame.host().open(frame.queryOf(sql), scrolls)),
                        new Sourced<>(sql.statement(), sql.text()));
            }
            case Procedural.Dynamic dynamic -> {
                List<Sourced<Statement>> statements = statementsOf(dynamic);
                if (statements.size() != 1) {
                    throw SqlError.of(
                            SqlState.INVALID_CURSOR_DEFINITION,
                            "cannot open multi-query plan as cursor");
                }
                Sourced<Statement> only = statements.getFirst();
                requireQuery(only.node());
                ProceduralHost.Query query = queryOf(only, argumentsOf(dynamic));
                yield new Opened(
                        within(only.text(), () -> frame.host().open(query, scrolls)), only);
            }
            case Procedural.Bound(var definition, var arguments) -> {
                for (int i = 0; i < arguments.size(); i++) {
                    Procedural.Declaration parameter = definition.parameters().get(i);
                    new Declarations(frame).define(parameter);
                    frame.assign(new Target(parameter.variable(), null), arguments.get(i));
                }
                yield open(new Procedural.Written(definition.query()), scrolls);
            }
        };
    }

    private static void requireQuery(Statement statement) {
        if (!(statement instanceof Plannable)) {
            throw SqlError.unsupported("reading the rows of this kind of statement in PL/pgSQL");
        }
    }
}
