package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Materialization;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.CommandTag;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.object.ViewCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Query;
import java.util.List;
import java.util.Optional;

/// CREATE MATERIALIZED VIEW, and what ALTER does differently for one. It is a table that has a query,
/// and whose rows only [RefreshCommand] changes.
public record MaterializedViewCommands(DdlContext context) {
    /// Returns the command tag.
    public CommandTag create(Ddl.CreateTableAs statement) {
        Query written = statement.query().node();
        StatementDescription query =
                Planner.describe(written, List.of(), context.planning().withoutRowSecurity());
        if (query.writes() || !query.parameterTypes().isEmpty()) {
            throw SqlError.unsupported(
                    "a materialized view that has parameters, or changes or locks rows,");
        }
        List<Column> columns =
                ViewCommands.columnsOf(
                        query, statement.columns(), "too many column names were specified");
        Definition definition = define(written, columns);
        for (ObjectAddress used : definition.references()) {
            context.lock(used.entry(), TableLock.ACCESS_SHARE);
            if (context.catalog().isTemporary(used.entry())) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "materialized views must not use temporary tables or views");
            }
        }
        Optional<Long> created =
                new CreateTableCommand(context).createEmpty(statement.head(), columns);
        if (created.isPresent()) {
            if (context.catalog().isTemporary(created.get())) {
                throw SqlError.unsupported("a temporary materialized view");
            }
            context.edit(
                    created.get(),
                    draft ->
                            draft.materialization =
                                    new Materialization(
                                            definition, context.editor().newOid(), false));
        }
        return created.isPresent() && statement.withData()
                ? CommandTag.ofQuery(
                        new RefreshCommand(context).replace(context.table(created.get())))
                : CommandTag.of("CREATE MATERIALIZED VIEW");
    }

    private Definition define(Query query, List<Column> columns) {
        return DefinitionWriter.define(query, Lists.map(columns, Column::name), context.planning());
    }

    static void requireAllowed(Table view, List<AlterAction> actions) {
        for (AlterAction action : actions) {
            switch (action) {
                case AlterAction.RenameColumn _,
                        AlterAction.SetOwner _,
                        AlterAction.SetOptions _,
                        AlterAction.ResetOptions _,
                        AlterAction.Tune _ -> {}
                default ->
                        throw ObjectLookup.notA("table", view)
                                .detail("This operation is not supported for materialized views.");
            }
        }
    }

    /// If a table has a query, defines that again, since its select list gives the names.
    void followColumnNames(long oid) {
        Table table = context.table(oid);
        Materialization old = table.materialization();
        if (old != null) {
            Definition query =
                    define(RefreshCommand.queryOf(old, context.catalog()), table.columns());
            context.edit(oid, draft -> draft.materialization = old.with(query));
        }
    }
}
