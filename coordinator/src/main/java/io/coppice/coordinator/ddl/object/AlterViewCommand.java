package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.List;

/// ALTER VIEW, and ALTER TABLE of a view.
public record AlterViewCommand(DdlContext context) {
    public void alter(Ddl.AlterView statement) {
        new ObjectLookup(context)
                .find(Ddl.ObjectKind.VIEW, statement.name(), statement.ifExists())
                .ifPresent(view -> alter(view.oid(), statement.actions()));
    }

    public void alter(long oid, List<AlterAction> actions) {
        context.lock(oid, TableLock.ACCESS_EXCLUSIVE);
        for (AlterAction action : actions) {
            View view = (View) context.catalog().find(oid).orElseThrow();
            switch (action) {
                case AlterAction.SetOwner(var role) -> new OwnerCommands(context).give(view, role);
                case AlterAction.SetOptions(var options) ->
                        context.editor().put(new ViewOptions(context).set(view, options));
                case AlterAction.ResetOptions(var options) ->
                        context.editor().put(new ViewOptions(context).reset(view, options));
                case AlterAction.SetDefault change -> setDefault(view, change);
                case AlterAction.RenameColumn rename -> rename(view, rename);
                default -> throw ObjectLookup.notA("table", view);
            }
        }
    }

    private void setDefault(View view, AlterAction.SetDefault change) {
        Column column = ObjectLookup.column(view, change.column());
        StoredExpression value =
                change.value() == null
                        ? null
                        : new StoredExpressions(context)
                                .bind(
                                        change.value().node(),
                                        null,
                                        column.type(),
                                        "DEFAULT expressions");
        context.editor()
                .put(
                        view.withColumn(
                                column.id(), old -> old.withDefault(value, Column.Identity.NONE)));
    }

    /// The query is defined again, since its select list gives the names.
    private void rename(View view, AlterAction.RenameColumn rename) {
        Column column = ObjectLookup.column(view, rename.column());
        if (Lists.any(view.columns(), other -> other.name().equals(rename.newName()))) {
            throw SqlError.of(
                    SqlState.DUPLICATE_COLUMN,
                    "column \"%s\" of relation \"%s\" already exists",
                    rename.newName(),
                    view.name());
        }
        List<Column> columns =
                view.withColumn(column.id(), old -> old.withName(rename.newName())).columns();
        Query query = Parser.query(DefinitionPrinter.exact(context.catalog()).print(view));
        Definition definition =
                DefinitionWriter.define(
                        query, Lists.map(columns, Column::name), context.planning());
        context.editor().put(view.with(columns, definition));
        new TypeDependents(context).refresh(view.oid());
    }
}
