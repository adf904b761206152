package io.coppice.coordinator.session;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.PartitionPolicy;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.copy.CopyOptions;
import io.coppice.coordinator.copy.CopyReader;
import io.coppice.coordinator.copy.CopySource;
import io.coppice.coordinator.copy.CopyTarget;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.dispatch.SessionSources;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.DomainConstraints;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Runs COPY, between the client and a plan. Each method returns the command tag.
record CopyStatements(Session session) {
    private static final String SOURCE = "stdin";

    String in(Utility.CopyIn copy) {
        CopyOptions options = CopyOptions.of(copy.options(), true);
        try (KeptInput kept = new KeptInput(session.shared().spillFolder)) {
            return StatementContext.execute(
                    session,
                    session.cancellation(),
                    context -> copyIn(context, copy, options, kept));
        }
    }

    /// The rows of a COPY that may have to start again, which the client sends only once.
    private static final class KeptInput implements AutoCloseable {
        final ResultSpool rows;

        /// Null until all have arrived.
        @Nullable Long skipped;

        KeptInput(SpillFolder folder) {
            rows = new ResultSpool(folder);
        }

        boolean add(Batch batch) {
            rows.append(batch);
            return true;
        }

        @Override
        public void close() {
            rows.close();
        }
    }

    private String copyIn(
            StatementContext context, Utility.CopyIn copy, CopyOptions options, KeptInput kept) {
        context.requireWritable("COPY FROM");
        Table table = target(copy.table(), context);
        List<Column> columns = columns(table, copy.columns());
        if (copy.where() != null) {
            requireNoGenerated(table, copy.where(), context.planning());
        }
        PlannedStatement planned =
                Planner.planCopy(SOURCE, table, columns, copy.where(), true, context.planning());
        CompletableFuture<CopySource> data = new CompletableFuture<>();
        CopyReader reader =
                new CopyReader(
                        table.name(),
                        columns,
                        options,
                        session.valueText(),
                        domainsOf(columns, context.planning()),
                        () -> {
                            context.scope().cancellation().check();
                            return data.join().next();
                        });
        CountingSink written = new CountingSink(_ -> true);
        Consumer<BatchSink> receive =
                sink -> {
                    data.complete(session.client().startCopyIn(options.isBinary(), columns.size()));
                    reader.read(sink);
                };
        SessionSources source;
        if (kept.skipped != null || PartitionPolicy.makesPartitions(table)) {
            if (kept.skipped == null) {
                receiveAll(context, planned, table, () -> receive.accept(kept::add));
                kept.skipped = reader.skippedRows();
            }
            source = (_, sink) -> kept.rows.read(0, kept.rows.size(), sink::accept);
        } else {
            source =
                    (_, sink) -> {
                        context.scope().forbidRestart();
                        receive.accept(sink);
                    };
        }
        context.run(planned, Arguments.NONE, false, source, written);
        long skipped = Objects.requireNonNullElse(kept.skipped, reader.skippedRows());
        if (skipped > 0) {
            context.notice(
                    SqlError.of(
                            SqlState.SUCCESSFUL_COMPLETION,
                            "%d %s skipped due to data type incompatibility",
                            skipped,
                            skipped == 1 ? "row was" : "rows were"));
        }
        return "COPY " + written.rows();
    }

    /// The lock outlasts a restart, so the kept rows still fit the table's columns.
    private static void receiveAll(
            StatementContext context, PlannedStatement planned, Table table, Runnable receive) {
        context.authorize(planned);
        context.scope().lock(table.oid(), TableLock.ROW_EXCLUSIVE, false);
        try {
            receive.run();
        } catch (RuntimeException | Error e) {
            context.scope().forbidRestart();
            throw e;
        }
    }

    private static DomainConstraints domainsOf(List<Column> columns, PlanningContext planning) {
        return new DomainConstraints(
                new DomainChecks(planning.catalog()).rulesOf(Lists.map(columns, Column::type)),
                planning.environment());
    }

    String out(Utility.CopyOut written) {
        Utility.CopyOut copy =
                written.columns() == null
                        ? written
                        : withoutGeneratedColumns(written, written.columns());
        CopyOptions options = CopyOptions.of(copy.options(), false);
        StatementDescription description =
                session.outsideStatement().describe(copy.query(), List.of());
        if (!description.returnsRows()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "COPY query must have a RETURNING clause");
        }
        CompletableFuture<CopyTarget> started = new CompletableFuture<>();
        String tag =
                new QueryStatements(session)
                        .run(
                                copy.query(),
                                Arguments.NONE,
                                (columns, valueText) ->
                                        startCopyOut(columns, valueText, options, started));
        started.join().finish();
        session.client().endCopyOut();
        return "COPY" + tag.substring(tag.lastIndexOf(' '));
    }

    private Consumer<Batch> startCopyOut(
            List<ResultColumn> columns,
            ValueText valueText,
            CopyOptions options,
            CompletableFuture<CopyTarget> started) {
        CopyTarget writer =
                CopyTarget.of(
                        columns.stream().map(ResultColumn::name).toList(),
                        Prepared.types(columns),
                        options,
                        valueText,
                        session.client()::copyData);
        session.client().startCopyOut(options.isBinary(), columns.size());
        writer.start();
        started.complete(writer);
        return writer::write;
    }

    /// What COPY writes, it must be able to read again.
    private Utility.CopyOut withoutGeneratedColumns(Utility.CopyOut copy, List<Name> named) {
        Query.Select select = (Query.Select) ((Query) copy.query().node()).body();
        QualifiedName name = ((FromItem.Table) select.from().getFirst()).name();
        Relation relation = new ObjectNames(session.outsideStatement()::planning).relation(name);
        if (!(relation instanceof Table table)) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot copy from %s \"%s\"",
                            relation.noun(),
                            relation.name())
                    .hint("Try the COPY (SELECT ...) TO variant.");
        }
        if (columns(table, named).equals(table.columns()) || !named.isEmpty()) {
            return copy;
        }
        String list =
                columns(table, List.of()).stream()
                        .map(column -> Keywords.quoteIfNeeded(column.name()))
                        .collect(Collectors.joining(", "));
        String sql = "SELECT " + list + copy.query().text().substring("SELECT *".length());
        return new Utility.CopyOut(new Sourced<>(Parser.query(sql), sql), null, copy.options());
    }

    /// The condition is applied before they are computed.
    private static void requireNoGenerated(
            Table table, Expression where, PlanningContext planning) {
        if (!Lists.any(table.columns(), column -> column.generation() != null)) {
            return;
        }
        BitSet read =
                Planner.bindExpression(
                                where, table, SqlType.BOOL, "COPY FROM WHERE conditions", planning)
                        .columns();
        for (Column column : table.columns()) {
            if (column.generation() != null && read.get(column.id())) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "generated columns are not supported in COPY FROM WHERE conditions")
                        .detail("Column \"%s\" is a generated column.", column.name());
            }
        }
    }

    private static Table target(QualifiedName name, StatementContext context) {
        Relation relation = new ObjectNames(context::planning).relation(name);
        if (relation instanceof View view && view.hasInsteadOf(Trigger.Event.INSERT)) {
            return view.asTable();
        }
        if (relation instanceof Table table && !table.isMaterializedView()) {
            return table;
        }
        throw SqlError.of(
                SqlState.WRONG_OBJECT_TYPE,
                "cannot copy to %s \"%s\"",
                relation.noun(),
                relation.name());
    }

    private static List<Column> columns(Table table, List<Name> names) {
        List<Column> columns = new ArrayList<>();
        for (Name name : names) {
            Column column =
                    table.findColumn(name.text())
                            .orElseThrow(() -> ObjectLookup.noColumn(table, name.text()));
            if (columns.contains(column)) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", name);
            }
            if (column.generation() != null) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "column \"%s\" is a generated column",
                                name)
                        .detail("Generated columns cannot be used in COPY.");
            }
            columns.add(column);
        }
        return names.isEmpty()
                ? table.columns().stream().filter(column -> column.generation() == null).toList()
                : columns;
    }
}
