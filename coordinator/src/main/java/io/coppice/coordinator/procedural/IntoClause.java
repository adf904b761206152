package io.coppice.coordinator.procedural;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.ExtraCheck;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Gives the first row of a result to the targets of INTO, and minds how many there were.
///
/// @param written whether its statement stands in the body, and is not that of an EXECUTE
/// @param parameters those of its statement, by name
record IntoClause(
        CallFrame frame,
        Procedural.Into into,
        boolean written,
        Supplier<List<Map.Entry<String, Value>>> parameters) {
    static IntoClause of(CallFrame frame, Procedural.Into into, Procedural.Sql sql) {
        return new IntoClause(frame, into, true, () -> variablesOf(sql, frame));
    }

    static IntoClause of(CallFrame frame, Procedural.Into into, DynamicSql dynamic) {
        List<Value> arguments = dynamic.arguments();
        return new IntoClause(
                frame,
                into,
                false,
                () ->
                        Lists.generate(
                                arguments.size(), i -> Map.entry("$" + (i + 1), arguments.get(i))));
    }

    private static List<Map.Entry<String, Value>> variablesOf(Procedural.Sql sql, CallFrame frame) {
        return sql.statement() instanceof Plannable
                ? Lists.map(
                        frame.statementOf(sql).variablesRead(frame.planning()),
                        each ->
                                Map.entry(
                                        Objects.requireNonNullElse(
                                                each.field(), each.variable().name()),
                                        frame.get(each)))
                : List.of();
    }

    /// How many rows of a query it needs to see.
    int enough() {
        if (!written) {
            return Integer.MAX_VALUE;
        }
        return into.strict() || ExtraCheck.TOO_MANY_ROWS.isOn(frame.planning().environment())
                ? 2
                : 1;
    }

    /// @param ofWrite whether the rows are those of RETURNING
    void take(@Nullable Value first, boolean several, List<ResultColumn> columns, boolean ofWrite) {
        if (first == null && into.strict()) {
            throw withParameters(SqlError.of(SqlState.NO_DATA_FOUND, "query returned no rows"));
        }
        if (several && (into.strict() || (written && ofWrite))) {
            throw tooMany();
        }
        if (several && written && ExtraCheck.TOO_MANY_ROWS.isOn(frame.planning().environment())) {
            frame.report(ExtraCheck.TOO_MANY_ROWS, tooMany());
        }
        new RowTargets(frame, into.targets()).assignResult(first, columns);
    }

    private SqlError tooMany() {
        SqlError error =
                withParameters(
                        SqlError.of(SqlState.TOO_MANY_ROWS, "query returned more than one row"));
        return written
                ? error.hint("Make sure the query returns a single row, or use LIMIT 1.")
                : error;
    }

    private SqlError withParameters(SqlError error) {
        List<String> shown = new ArrayList<>();
        if (frame.printsStrictParams()) {
            parameters
                    .get()
                    .forEach(each -> shown.add(each.getKey() + " = " + quoted(each.getValue())));
        }
        return shown.isEmpty() ? error : error.detail("parameters: %s", String.join(", ", shown));
    }

    private String quoted(Value value) {
        String text = frame.textOf(value);
        return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
    }
}
