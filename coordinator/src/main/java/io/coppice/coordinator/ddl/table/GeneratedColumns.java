package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.storage.PendingRewrite;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Sourced;
import java.util.List;
import java.util.Objects;

/// Defines columns that are computed from the others of their row. The binder computes them at each write.
record GeneratedColumns(DdlContext context) {
    /// An expression may read a column that is declared after its own, so this comes when all exist.
    void define(long oid, List<ColumnSpec> specs) {
        for (ColumnSpec spec : specs) {
            if (spec.generation() != null) {
                define(oid, spec.name(), spec.generation().value(), spec.generation().virtual());
            }
        }
    }

    private void define(long oid, Name name, Sourced<Expression> written, boolean virtual) {
        Table table = context.table(oid);
        Column column = ObjectLookup.column(table, name);
        StoredExpression value =
                new StoredExpressions(context)
                        .bind(
                                written.node(),
                                table,
                                column.type(),
                                "column generation expressions");
        if (!StoredExpressions.isImmutable(value)) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION, "generation expression is not immutable");
        }
        Column.Generation generation = new Column.Generation(value, virtual);
        Table defined =
                context.edit(oid, draft -> draft.replace(column.withGeneration(generation)));
        requireSound(defined);
        context.family(oid).stream().skip(1).forEach(partition -> copy(defined, partition.oid()));
    }

    /// Makes the columns of another table computed as their namesakes are.
    void copy(Table source, long target) {
        DefinitionCloner copies = new DefinitionCloner(context, source, target);
        for (Column column : source.columns()) {
            if (column.generation() != null) {
                Column.Generation generation = column.generation().map(copies::translate);
                Column namesake = context.table(target).findColumn(column.name()).orElseThrow();
                context.edit(target, draft -> draft.replace(namesake.withGeneration(generation)));
            }
        }
        requireSound(context.table(target));
    }

    void alter(long oid, AlterAction.SetExpression action, PendingRewrite rewrite) {
        Table table = context.table(oid);
        ObjectLookup.requireTopmost(table, "alter column of");
        Column column = ObjectLookup.column(table, action.column());
        if (column.generation() == null) {
            context.failOrSkip(
                    action.ifExists(),
                    SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "column \"%s\" of relation \"%s\" is not a generated column",
                            column.name(),
                            table.name()));
        } else if (action.value() == null) {
            context.editColumn(oid, column.name(), old -> old.withGeneration(null));
        } else {
            context.family(oid).forEach(new TypeDependents(context)::requireUnstored);
            define(oid, action.column(), action.value(), column.generation().virtual());
            rewrite.compute(column.name());
        }
    }

    static List<Column> reading(Table table, int columnId) {
        return table.columns().stream()
                .filter(column -> column.sourceIds().contains(columnId))
                .toList();
    }

    static void requireSound(Table table) {
        for (Column column : table.columns()) {
            if (column.generation() == null) {
                continue;
            }
            if (!reading(table, column.id()).isEmpty()) {
                throw SqlError.of(
                                SqlState.INVALID_OBJECT_DEFINITION,
                                "cannot use generated column \"%s\" in column generation expression",
                                column.name())
                        .detail("A generated column cannot reference another generated column.");
            }
            if (table.partitioning() != null
                    && table.partitioning().inputIds().contains(column.id())) {
                throw SqlError.of(
                                SqlState.INVALID_OBJECT_DEFINITION,
                                "cannot use generated column in partition key")
                        .detail("Column \"%s\" is a generated column.", column.name());
            }
            if (table.constraints(Constraint.ForeignKey.class).stream()
                    .filter(Constraint.ForeignKey::assigns)
                    .flatMap(key -> key.columns().stream())
                    .anyMatch(id -> id == column.id() || column.sourceIds().contains(id))) {
                throw SqlError.unsupported(
                        "a referential action that changes generated column \"%s\" or what it reads",
                        column.name());
            }
        }
    }

    /// Rows that are routed to a partition have been computed by its parent.
    void requireAlike(Table parent, Table partition) {
        DefinitionCloner copies = new DefinitionCloner(context, parent, partition.oid());
        for (Column column : parent.columns()) {
            Column.Generation own = partition.findColumn(column.name()).orElseThrow().generation();
            boolean alike =
                    Objects.equals(
                            own == null ? null : own.value().bound(),
                            column.generation() == null
                                    ? null
                                    : copies.translate(column.generation().value()).bound());
            if (!alike) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "column \"%s\" in child table must be generated as it is in the parent",
                        column.name());
            }
        }
    }
}
