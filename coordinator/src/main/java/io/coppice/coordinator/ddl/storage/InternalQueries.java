package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.Naming;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.Planner;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/// Runs the statements that DDL needs for reading and copying rows.
public record InternalQueries(DdlContext context) {
    /// A relation's name as SQL text.
    public String quoted(Relation relation) {
        return Naming.exact(context.catalog()).qualified(relation);
    }

    /// Runs a statement as a step of its own, and returns the number of its rows.
    public long run(Plannable statement, BatchSink rows) {
        return run(() -> Planner.planInternal(statement, context.planning()), rows);
    }

    public void run(String statement) {
        run((Plannable) Parser.parse(statement).getFirst().node(), _ -> true);
    }

    /// As [#run(Plannable, BatchSink)], for one that holds a user's query, which sees only the rows that policies allow.
    public long runForUser(Plannable statement) {
        return run(
                () -> Planner.plan(statement, context.host().queryBinding(), context.planning()),
                _ -> true);
    }

    private long run(Supplier<PlannedStatement> plan, BatchSink rows) {
        context.scope().advance();
        long count = context.host().run(plan.get(), rows);
        context.scope().advance();
        return count;
    }

    /// The share of a table's rows that have a column's most common value. Empty if it has none.
    public OptionalDouble largestShare(Table table, Column column) {
        String query =
                "SELECT max(n) / sum(n)::float8 FROM (SELECT count(*) AS n FROM %s GROUP BY %s) AS counts"
                        .formatted(quoted(table), Keywords.quoteIfNeeded(column.name()));
        List<Batch> rows = new ArrayList<>();
        run(Parser.query(query), batch -> batch.size() == 0 || rows.add(batch.copy()));
        return rows.getFirst().column(0).get(0) instanceof Double share
                ? OptionalDouble.of(share)
                : OptionalDouble.empty();
    }

    /// Some row of a query over tables that are locked against writers, as they are now.
    public Optional<Batch> anyRow(String query) {
        List<Batch> rows = new ArrayList<>();
        context.editor().readLatest();
        run(Parser.query(query + " LIMIT 1"), batch -> batch.size() == 0 || rows.add(batch.copy()));
        return rows.stream().findFirst();
    }
}
