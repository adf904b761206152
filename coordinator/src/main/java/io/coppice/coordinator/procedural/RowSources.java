package io.coppice.coordinator.procedural;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.util.Locale;
import java.util.function.Function;

/// Runs a statement for its rows, which the caller closes.
record RowSources(CallFrame frame) {
    record Opened(ProceduralHost.Rows rows, Sourced<Statement> query) {}

    private enum Reader {
        LOOP,
        RETURN_QUERY,
        CURSOR,
        SCROLL_CURSOR;

        boolean isCursor() {
            return this == CURSOR || this == SCROLL_CURSOR;
        }

        SqlError noRows(String command) {
            return this == RETURN_QUERY
                    ? SqlError.of(SqlState.SYNTAX_ERROR, "%s query does not return tuples", command)
                    : SqlError.of(
                            SqlState.INVALID_CURSOR_DEFINITION,
                            "cannot open %s query as cursor",
                            command);
        }
    }

    /// Whether it gives rows although it has no plan of its own.
    static boolean isReport(Statement statement) {
        return statement instanceof Utility.Explain
                || statement instanceof Utility.Show
                || (statement instanceof Utility.Fetch fetch && !fetch.move());
    }

    ProceduralHost.Rows toRead(Procedural.Source source) {
        return open(source, Reader.LOOP).rows();
    }

    /// Those of one of the statements of an EXECUTE.
    ProceduralHost.Rows toRead(Sourced<Statement> statement, DynamicSql dynamic) {
        return open(statement, dynamic, Reader.LOOP).rows();
    }

    ProceduralHost.Rows toReturn(Procedural.Source source) {
        return open(source, Reader.RETURN_QUERY).rows();
    }

    Opened forCursor(Procedural.Source source, boolean scrolls) {
        return open(source, scrolls ? Reader.SCROLL_CURSOR : Reader.CURSOR);
    }

    private Opened open(Procedural.Source source, Reader reader) {
        return switch (source) {
            case Procedural.Written(Sql sql) -> open(sql, reader);
            case Procedural.Dynamic written -> {
                DynamicSql dynamic = DynamicSql.of(written, frame);
                if (dynamic.statements().size() != 1) {
                    throw SqlError.of(
                            SqlState.INVALID_CURSOR_DEFINITION,
                            "cannot open multi-query plan as cursor");
                }
                yield open(dynamic.statements().getFirst(), dynamic, reader);
            }
            case Procedural.Bound(var definition, var arguments) -> {
                for (int i = 0; i < arguments.size(); i++) {
                    Procedural.Declaration parameter = definition.parameters().get(i);
                    new Declarations(frame).define(parameter);
                    frame.assign(
                            new Procedural.Target(parameter.variable(), null), arguments.get(i));
                }
                yield open(definition.query(), reader);
            }
        };
    }

    private Opened open(Sql sql, Reader reader) {
        return open(
                new Sourced<>(sql.statement(), sql.text()),
                reader,
                _ -> reader.isCursor() ? frame.cursorQueryOf(sql) : frame.queryOf(sql),
                inner ->
                        frame.queryOf(
                                new Sql(inner.text(), inner.node(), sql.variables(), sql.path())));
    }

    private Opened open(Sourced<Statement> statement, DynamicSql dynamic, Reader reader) {
        return open(
                statement,
                reader,
                reader.isCursor() ? dynamic::cursorQueryOf : dynamic::queryOf,
                dynamic::explainedQueryOf);
    }

    private Opened open(
            Sourced<Statement> statement,
            Reader reader,
            Function<Sourced<Statement>, ProceduralHost.Query> toRun,
            Function<Sourced<Statement>, ProceduralHost.Query> toExplain) {
        boolean scrolls = reader == Reader.SCROLL_CURSOR;
        ProceduralHost host = frame.host();
        ProceduralHost.Rows rows =
                frame.within(
                        statement.text(),
                        () ->
                                switch (statement.node()) {
                                    case Plannable _ ->
                                            host.open(
                                                    toRun.apply(statement),
                                                    scrolls,
                                                    reader::noRows);
                                    case Utility.Explain(var options, var inner)
                                            when inner.node() instanceof Plannable ->
                                            host.explain(toExplain.apply(inner), options, scrolls);
                                    case Utility.Explain _ ->
                                            throw SqlError.unsupported(
                                                    "EXPLAIN of this kind of statement");
                                    case Utility.Call _, Utility.Execute _ ->
                                            throw SqlError.unsupported(
                                                    "reading the rows of %s in PL/pgSQL",
                                                    commandOf(statement));
                                    case Utility report when isReport(report) ->
                                            host.resultOf(report, scrolls);
                                    default -> throw reader.noRows(commandOf(statement));
                                });
        return new Opened(rows, statement);
    }

    private static String commandOf(Sourced<Statement> statement) {
        String word = statement.text().split("\\W", 2)[0].toUpperCase(Locale.ROOT);
        return statement.node() instanceof Ddl.CreateTableAs && !word.equals("CREATE")
                ? "SELECT INTO"
                : word;
    }
}
