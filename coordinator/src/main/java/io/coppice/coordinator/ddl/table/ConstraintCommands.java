package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Name;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/// Keys, checks and foreign keys.
record ConstraintCommands(DdlContext context) {

    /// Keys come first, since a foreign key may refer to one of them.
    void addAll(long oid, List<ConstraintSpec> specs, ExistingRows rows) {
        for (ConstraintSpec spec :
                specs.stream()
                        .sorted(Comparator.comparing(ConstraintSpec.References.class::isInstance))
                        .toList()) {
            Table table = context.table(oid);
            if (spec.name() != null && !(spec instanceof ConstraintSpec.Key)) {
                requireFree(table, spec.name());
            }
            switch (spec) {
                case ConstraintSpec.Key key -> addKey(table, key, rows, false);
                case ConstraintSpec.Check check -> add(table, check(table, check, rows), rows);
                case ConstraintSpec.References key ->
                        add(table, new ForeignKeyCommands(context).define(table, key, rows), rows);
            }
        }
        GeneratedColumns.requireSound(context.table(oid));
    }

    static void requireFree(Table table, String name) {
        if (table.findConstraint(name).isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_OBJECT,
                    "constraint \"%s\" for relation \"%s\" already exists",
                    name,
                    table.name());
        }
    }

    private void add(Table table, Constraint constraint, ExistingRows rows) {
        context.edit(table.oid(), draft -> draft.constraints.add(constraint));
        new PartitionInheritance(context).passDown(table.oid(), ExistingRows.NONE);
        if (rows == ExistingRows.CHECKED) {
            new RowChecks(context).verify(table, constraint);
        }
    }

    /// @param only leaves the partitions to be given their own keys, and to have those attached
    void addKey(Table table, ConstraintSpec.Key spec, ExistingRows rows, boolean only) {
        List<Integer> ids =
                ObjectLookup.columnIds(
                        table, spec.columns(), "column \"%s\" named in key does not exist");
        for (Name column : spec.columns()) {
            if (Collections.frequency(Name.texts(spec.columns()), column.text()) > 1) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN,
                        "column \"%s\" appears twice in %s constraint",
                        column,
                        spec.primary() ? "primary key" : "unique");
            }
        }
        IndexCommands indexes = new IndexCommands(context);
        List<Integer> included =
                ObjectLookup.columnIds(
                        table, spec.include(), "column \"%s\" named in key does not exist");
        List<Index.Key> keys = IndexCommands.keysOn(table, ids);
        String name =
                spec.name() != null
                        ? spec.name()
                        : new NewNames(context)
                                .inventIndexName(table, keys, included, spec.primary());
        Index index =
                new Index(
                        context.editor().newOid(),
                        table.oid(),
                        name,
                        Index.Kind.BTREE,
                        keys,
                        included,
                        IndexCommands.uniqueness(true, spec.nullsNotDistinct()),
                        null,
                        IndexCommands.options(Index.Kind.BTREE, spec.options()),
                        null);

        requireFree(table, name);
        if (spec.primary()) {
            prepareForPrimaryKey(table, ids, rows);
        }
        new NewNames(context).claim(table.schema(), name, false);
        indexes.add(
                index.withIncomplete(only).withDeferral(Deferral.valueOf(spec.deferral().name())),
                rows != ExistingRows.NONE,
                new Constraint.Key(context.editor().newOid(), name, spec.primary(), index.oid()));
    }

    void prepareForPrimaryKey(Table table, List<Integer> ids, ExistingRows rows) {
        if (table.primaryKey().isPresent()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "multiple primary keys for table \"%s\" are not allowed",
                    table.name());
        }
        for (Column column :
                ids.stream().map(table::column).filter(column -> !column.notNull()).toList()) {

            if (rows != ExistingRows.NONE) {
                new RowChecks(context).requireNoNulls(table.oid(), column.name());
            }
            context.editColumn(table.oid(), column.name(), old -> old.withNotNull(true));
        }
    }

    private Constraint check(Table table, ConstraintSpec.Check spec, ExistingRows rows) {

        StoredExpression condition =
                new StoredExpressions(context)
                        .bind(spec.condition().node(), table, SqlType.BOOL, "check constraints");
        List<String> columns = ObjectLookup.columnNames(table, condition.columnIds());
        String name =
                spec.name() != null
                        ? spec.name()
                        : new NewNames(context)
                                .inventName(
                                        table, columns.size() == 1 ? columns : List.of(), "check");
        return new Constraint.Check(
                context.editor().newOid(), name, condition, rows != ExistingRows.TRUSTED);
    }

    void validate(long oid, String name) {
        Constraint constraint = ObjectLookup.constraint(context.table(oid), name);
        if (!constraint.validated()) {
            new RowChecks(context).verify(context.table(oid), constraint);
            replace(oid, name, name, true);
        }
    }

    void rename(long oid, String name, String newName) {
        Table table = context.table(oid);
        Constraint constraint = ObjectLookup.constraint(table, name);
        requireFree(table, newName);
        if (constraint instanceof Constraint.Key key) {
            new NewNames(context).renameIndex(table.index(key.index()), newName);
        } else {
            requireOwn(table, constraint, "rename");
            replace(oid, name, newName, constraint.validated());
        }
    }

    private void replace(long oid, String name, String newName, boolean validated) {
        context.family(oid)
                .forEach(
                        table ->
                                context.edit(
                                        table.oid(),
                                        draft ->
                                                replaceConstraint(
                                                        draft, name, newName, validated)));
    }

    private static void replaceConstraint(
            TableDraft draft, String name, String newName, boolean validated) {
        draft.constraints.replaceAll(
                old -> old.name().equals(name) ? old.with(old.oid(), newName, validated) : old);
    }

    void requireOwn(Table table, Constraint constraint, String verb) {
        boolean inherited =
                table.parent() != null
                        && (constraint instanceof Constraint.Key key
                                ? table.index(key.index()).parent() != null
                                : context.table(table.parent())
                                        .findConstraint(constraint.name())
                                        .isPresent());
        if (inherited) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot %s inherited constraint \"%s\" of relation \"%s\"",
                    verb,
                    constraint.name(),
                    table.name());
        }
    }

    void drop(long oid, AlterAction.DropConstraint action, boolean only) {
        Table table = context.table(oid);
        Constraint constraint = table.findConstraint(action.name()).orElse(null);
        if (constraint == null) {
            context.failOrSkip(action.ifExists(), ObjectLookup.noConstraint(table, action.name()));
            return;
        }
        requireOwn(table, constraint, "drop");
        if (constraint instanceof Constraint.ForeignKey key) {
            context.requireNoDeferredChecks(key.parent(), "ALTER TABLE");
        }
        // The partitions' keys have names of their own, and go with their indexes.
        boolean alone =
                constraint instanceof Constraint.Key
                        || (only && constraint instanceof Constraint.Check);
        new DropCascade(context, action.cascade())
                .dropInFamily(
                        Lists.map(context.family(oid, alone), member -> addressIn(member, action)));
    }

    private static ObjectAddress addressIn(Table member, AlterAction.DropConstraint action) {
        return ObjectAddress.constraint(
                member.oid(), ObjectLookup.constraint(member, action.name()).oid());
    }
}
