package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.object.CommentCommands;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ConstraintSpec;
import java.util.List;

/// NOT NULL as a constraint with a name. It is stored with its column.
record NotNullConstraints(DdlContext context) {
    void add(long oid, ConstraintSpec.NotNull spec, ExistingRows rows) {
        Table table = context.table(oid);
        Column column = ObjectLookup.column(table, spec.column());
        if (rows == ExistingRows.TRUSTED) {
            throw SqlError.unsupported("a not-null constraint that is NOT VALID");
        }
        set(table, column, rows);
        boolean ofNewPartition =
                rows == ExistingRows.NONE && table.parent() != null && column.notNullName() == null;
        String name =
                spec.name() == null && ofNewPartition
                        ? table.usualNotNullName(column)
                        : spec.name();
        if (name == null || name.equals(context.catalog().notNullName(table, column))) {
            return;
        }
        if (column.notNullName() != null || (column.notNull() && rows == ExistingRows.CHECKED)) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "cannot create not-null constraint \"%s\" on column \"%s\" of table \"%s\"",
                            name,
                            column.name(),
                            table.name())
                    .detail(
                            "A not-null constraint named \"%s\" already exists for this column.",
                            context.catalog().notNullName(table, column));
        }
        rename(table, context.table(oid).column(column.id()), name);
    }

    /// Declares it on a table. Its partitions inherit it, and those that had one keep that as their own too.
    void set(Table table, Column column, ExistingRows rows) {
        if (column.notNull()) {
            keepAsOwn(table, column);
            return;
        }
        if (rows != ExistingRows.NONE) {
            new RowChecks(context).requireNoNulls(table.oid(), column.name());
        }
        List<Table> nullable =
                Lists.filter(
                        context.family(table.oid()), member -> !namesake(member, column).notNull());
        for (Table member : nullable) {
            for (Table partition : Lists.map(member.partitionIds(), context::table)) {
                if (namesake(partition, column).notNull()) {
                    keepAsOwn(partition, namesake(partition, column));
                }
            }
            context.edit(
                    member.oid(),
                    draft -> draft.replace(namesake(member, column).withNotNull(true)));
        }
    }

    private void keepAsOwn(Table table, Column column) {
        if (table.parent() != null) {
            String name = context.catalog().notNullName(table, column);
            context.edit(
                    table.oid(),
                    draft -> draft.replace(column.withNotNullLocal(true).withNotNullName(name)));
        }
    }

    void drop(Table table, Column column, boolean only) {
        if (table.parent() != null && namesake(context.table(table.parent()), column).notNull()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "column \"%s\" is marked NOT NULL in parent table",
                    column.name());
        }
        for (Index index :
                Lists.filter(
                        table.indexes(), each -> each.leadingColumnIds().contains(column.id()))) {
            boolean primary = table.keyOf(index).filter(Constraint.Key::primary).isPresent();
            if (primary || table.tuning().identifiesBy(index)) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "column \"%s\" is in %s",
                        column.name(),
                        primary ? "a primary key" : "index used as replica identity");
            }
        }
        context.edit(table.oid(), draft -> draft.replace(column.withNotNull(false)));
        int comment = Comments.ofNotNull(column.id());
        if (context.catalog().comment(table.oid(), comment).isPresent()) {
            new CommentCommands(context).setComment(table.oid(), comment, null);
        }
        for (Table partition : Lists.map(table.partitionIds(), context::table)) {
            Column below = namesake(partition, column);
            if (!only && !below.notNullLocal()) {
                drop(partition, below, false);
            }
        }
    }

    private static Column namesake(Table table, Column column) {
        return table.findColumn(column.name()).orElseThrow();
    }

    void rename(Table table, Column column, String name) {
        NewNames.requireFreeConstraint(table, name);
        if (context.catalog()
                .findNotNull(table, name)
                .filter(other -> other.id() != column.id())
                .isPresent()) {
            throw NewNames.duplicateConstraint(table, name);
        }
        context.edit(table.oid(), draft -> draft.replace(column.withNotNullName(name)));
    }
}
