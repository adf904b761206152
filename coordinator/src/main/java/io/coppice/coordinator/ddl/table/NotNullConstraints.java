package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ConstraintSpec;
import java.util.Optional;

/// NOT NULL as a constraint with a name. It is stored with its column.
record NotNullConstraints(DdlContext context) {
    Optional<Column> named(Table table, String name) {
        if (table.findConstraint(name).isPresent()) {
            return Optional.empty();
        }
        return table.columns().stream()
                .filter(Column::notNull)
                .filter(column -> context.catalog().notNullName(table, column).equals(name))
                .findFirst();
    }

    void add(long oid, ConstraintSpec.NotNull spec, ExistingRows rows) {
        Table table = context.table(oid);
        Column column = ObjectLookup.column(table, spec.column());
        if (rows == ExistingRows.TRUSTED) {
            throw SqlError.unsupported("a not-null constraint that is NOT VALID");
        }
        if (!column.notNull() && rows == ExistingRows.CHECKED) {
            new RowChecks(context).requireNoNulls(oid, column.name());
        }
        context.editColumn(oid, column.name(), old -> old.withNotNull(true));
        String name = spec.name();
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
        rename(table, column.withNotNull(true), name);
    }

    void rename(Table table, Column column, String name) {
        NewNames.requireFreeConstraint(table, name);
        if (named(table, name).filter(other -> other.id() != column.id()).isPresent()) {
            throw NewNames.duplicateConstraint(table, name);
        }
        context.edit(table.oid(), draft -> draft.replace(column.withNotNullName(name)));
    }
}
