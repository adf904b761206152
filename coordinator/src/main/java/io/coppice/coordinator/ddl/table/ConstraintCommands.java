package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.storage.IndexRules;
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
import java.util.Map;

/// Keys, checks and foreign keys.
record ConstraintCommands(DdlContext context) {

    /// Keys come first, since a foreign key may refer to one of them.
    void addAll(long oid, List<ConstraintSpec> specs, ExistingRows rows) {
        for (ConstraintSpec spec :
                specs.stream()
                        .sorted(Comparator.comparing(ConstraintSpec.References.class::isInstance))
                        .toList()) {
            Table table = context.table(oid);
            if (rows == ExistingRows.NONE
                    && spec instanceof ConstraintSpec.Check check
                    && isInherited(table, check)) {
                context.notice(
                        SqlState.SUCCESSFUL_COMPLETION,
                        "merging constraint \"%s\" with inherited definition",
                        requireNonNull(check.name()));
                continue;
            }
            if (spec.name() != null
                    && (spec instanceof ConstraintSpec.Check
                            || spec instanceof ConstraintSpec.References)) {
                NewNames.requireFreeConstraint(table, spec.name());
            }
            switch (spec) {
                case ConstraintSpec.Key key -> addKey(table, key, rows, false);
                case ConstraintSpec.Exclude exclude ->
                        new ExclusionCommands(context).add(table, exclude, rows, false);
                case ConstraintSpec.NotNull notNull ->
                        new NotNullConstraints(context).add(oid, notNull, rows);
                case ConstraintSpec.Check check -> add(table, check(table, check, rows), rows);
                case ConstraintSpec.References key ->
                        add(table, new ForeignKeyCommands(context).define(table, key, rows), rows);
            }
        }
        GeneratedColumns.requireSound(context.table(oid));
    }

    /// Whether a new partition repeats a check that it has from its parent.
    private boolean isInherited(Table table, ConstraintSpec.Check spec) {
        return spec.name() != null
                && table.findConstraint(spec.name()).orElse(null) instanceof Constraint.Check own
                && context.catalog().originalOf(table, own).isPresent()
                && own.condition()
                        .bound()
                        .equals(check(table, spec, ExistingRows.NONE).condition().bound());
    }

    private void add(Table table, Constraint constraint, ExistingRows rows) {
        context.edit(table.oid(), draft -> draft.constraints.add(constraint));
        new PartitionInheritance(context).passDown(table.oid(), constraint);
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
                        IndexOptions.of(Index.Kind.BTREE, spec.options()),
                        null);

        if (spec.primary()) {
            prepareForPrimaryKey(table, ids, rows);
        }
        new NewNames(context).claim(table.schema(), name, false);
        NewNames.requireFreeConstraint(table, name);
        indexes.add(
                index.withIncomplete(only).withDeferral(Deferral.valueOf(spec.deferral().name())),
                rows != ExistingRows.NONE,
                new Constraint.Key(context.editor().newOid(), name, spec.primary(), index.oid()));
    }

    void prepareForPrimaryKey(Table table, List<Integer> ids, ExistingRows rows) {
        IndexRules.requireNoPrimaryKey(table);
        for (Column column :
                ids.stream().map(table::column).filter(column -> !column.notNull()).toList()) {

            new NotNullConstraints(context).set(context.table(table.oid()), column, rows);
        }
    }

    private Constraint.Check check(Table table, ConstraintSpec.Check spec, ExistingRows rows) {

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
        Table table = context.table(oid);
        if (context.catalog().findNotNull(table, name).isPresent()) {
            return;
        }
        Constraint constraint = ObjectLookup.constraint(table, name);
        if (constraint instanceof Constraint.Key) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "cannot validate constraint \"%s\" of relation \"%s\"",
                    name,
                    table.name());
        }
        if (!constraint.validated()) {
            new PartitionInheritance(context).validate(table, constraint);
        }
    }

    void rename(long oid, String name, String newName) {
        Table table = context.table(oid);
        Column notNull = context.catalog().findNotNull(table, name).orElse(null);
        if (notNull != null) {
            new NotNullConstraints(context).rename(table, notNull, newName);
            return;
        }
        Constraint constraint = ObjectLookup.constraintFor(table, name);
        NewNames.requireFreeConstraint(table, newName);
        if (constraint instanceof Constraint.Key key) {
            new NewNames(context).renameIndex(table.index(key.index()), newName);
        } else {
            requireOwn(table, constraint, "rename");
            context.family(oid).forEach(member -> NewNames.requireFreeConstraint(member, newName));
            new PartitionInheritance(context)
                    .changeWithCopies(table, constraint, each -> renamed(each, name, newName));
        }
    }

    /// A partition's foreign key that has a name of its own keeps it.
    private static Constraint renamed(Constraint constraint, String name, String newName) {
        if (constraint instanceof Constraint.ForeignKey key && name.equals(key.inheritedName())) {
            return key.withInheritedName(newName);
        }
        return constraint.name().equals(name)
                ? constraint.with(constraint.oid(), newName, constraint.validated())
                : constraint;
    }

    private void requireOwn(Table table, Constraint constraint, String verb) {
        if (context.catalog().originalOf(table, constraint).isPresent()) {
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
        Column notNull = context.catalog().findNotNull(table, action.name()).orElse(null);
        if (notNull != null) {
            new ColumnCommands(context)
                    .setNotNull(
                            oid,
                            new AlterAction.SetNotNull(new Name(notNull.name(), 0), false),
                            only);
            return;
        }
        Constraint constraint = table.findConstraint(action.name()).orElse(null);
        if (constraint == null) {
            context.failOrSkip(action.ifExists(), ObjectLookup.noConstraint(table, action.name()));
            return;
        }
        requireOwn(table, constraint, "drop");
        if (constraint instanceof Constraint.ForeignKey key) {
            context.requireNoDeferredChecks(key.parent(), "ALTER TABLE");
        }
        // The partitions' keys go with their indexes.
        boolean alone =
                constraint instanceof Constraint.Key
                        || (only && constraint instanceof Constraint.Check);
        Map<Long, Constraint> all =
                alone ? Map.of(oid, constraint) : context.catalog().withCopies(table, constraint);
        List<ObjectAddress> addresses =
                Lists.map(
                        all.entrySet(),
                        each -> ObjectAddress.constraint(each.getKey(), each.getValue().oid()));
        new DropCascade(context, action.cascade()).dropInFamily(addresses);
    }
}
