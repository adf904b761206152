package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.storage.DomainRowChecks;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Name;
import java.util.List;
import java.util.Set;

/// Defines and alters foreign keys.
record ForeignKeyCommands(DdlContext context) {
    private static final String MISSING_COLUMN =
            "column \"%s\" referenced in foreign key constraint does not exist";

    Constraint define(Table table, ConstraintSpec.References spec, ExistingRows rows) {

        context.rights()
                .requireOn(
                        new ObjectLookup(context).table(spec.table()).oid(),
                        Privilege.REFERENCES,
                        Set.of());
        Table parent =
                new ObjectLookup(context).lockedTable(spec.table(), TableLock.SHARE_ROW_EXCLUSIVE);

        new TablePersistence(context).requireMayReference(table, parent);
        List<Integer> columns = ObjectLookup.columnIds(table, spec.columns(), MISSING_COLUMN);
        List<Integer> referenced =
                !spec.referencedColumns().isEmpty()
                        ? ObjectLookup.columnIds(parent, spec.referencedColumns(), MISSING_COLUMN)
                        : primaryKeyOf(parent).leadingColumnIds();
        Index unique =
                spec.referencedColumns().isEmpty()
                        ? primaryKeyOf(parent)
                        : uniqueIndexOn(parent, referenced);
        context.rights().requireOn(parent.oid(), Privilege.REFERENCES, Set.copyOf(referenced));
        if (columns.size() != referenced.size()) {
            throw SqlError.of(
                    SqlState.INVALID_FOREIGN_KEY,
                    "number of referencing and referenced columns for foreign key disagree");
        }
        if (Set.copyOf(columns).size() < columns.size()) {
            throw SqlError.unsupported("a foreign key that names a column twice");
        }

        Constraint.ForeignKey key =
                new Constraint.ForeignKey(
                        context.editor().newOid(),
                        spec.name() != null
                                ? spec.name()
                                : new NewNames(context)
                                        .inventName(table, Name.texts(spec.columns()), "fkey"),
                        columns,
                        parent.oid(),
                        referenced,
                        unique.oid(),
                        spec.matchFull(),
                        Constraint.Action.valueOf(spec.onDelete().name()),
                        Constraint.Action.valueOf(spec.onUpdate().name()),
                        rows != ExistingRows.TRUSTED,
                        Deferral.valueOf(spec.deferral().name()),
                        resetColumns(table, spec, columns),
                        null);
        RowChecks.requireComparable(table, key, parent);
        new DomainRowChecks(context).requireSafeActions(table, key);
        if (context.catalog().schemaOf(table).isTemporary()) {
            context.editor().beforeCommit(scope -> requireEmptiedTogether(scope, parent.oid()));
        }
        // Its writers must plan again, to learn of the key.
        context.family(parent.oid()).forEach(member -> context.edit(member.oid(), _ -> {}));
        return key;
    }

    private static boolean isUniqueOn(Index index, List<Integer> referenced) {
        return index.isDeclaredUnique()
                && index.predicate() == null
                && index.keys().size() == referenced.size()
                && Set.copyOf(index.leadingColumnIds()).size() == referenced.size()
                && referenced.containsAll(index.leadingColumnIds());
    }

    private static SqlError noUniqueKey(Table parent) {
        return SqlError.of(
                SqlState.INVALID_FOREIGN_KEY,
                "there is no unique constraint matching given keys for referenced table \"%s\"",
                parent.name());
    }

    private static SqlError noPrimaryKey(Table parent) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "there is no primary key for referenced table \"%s\"",
                parent.name());
    }

    private static List<Integer> resetColumns(
            Table table, ConstraintSpec.References spec, List<Integer> columns) {
        List<Integer> reset = ObjectLookup.columnIds(table, spec.resetOnDelete(), MISSING_COLUMN);
        List<Integer> strangers = Lists.except(reset, columns);
        if (!strangers.isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_COLUMN_REFERENCE,
                    "column \"%s\" referenced in ON DELETE SET action must be part of foreign key",
                    table.column(strangers.getFirst()).name());
        }
        return reset.stream().distinct().toList();
    }

    /// ON COMMIT DELETE ROWS must not leave rows without their parents.
    private static void requireEmptiedTogether(StatementScope scope, long oid) {
        if (!(scope.catalog().find(oid).orElse(null) instanceof Table root)) {
            return;
        }
        for (Table parent : scope.catalog().withPartitions(root)) {
            for (Catalog.Reference reference : scope.catalog().referencesTo(oid)) {
                if (isEmptied(scope, parent)
                        && reference.child().partitioning() == null
                        && !isEmptied(scope, reference.child())) {
                    throw SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "unsupported ON COMMIT and foreign key combination")
                            .detail(
                                    "Table \"%s\" references \"%s\", but they do not have the same ON COMMIT setting.",
                                    reference.child().name(), parent.name());
                }
            }
        }
    }

    private static boolean isEmptied(StatementScope scope, Table table) {
        return table.partitioning() == null && scope.editor().isEmptiedAtEachCommit(table.oid());
    }

    private static Index primaryKeyOf(Table parent) {
        Index key =
                parent.primaryKey()
                        .filter(index -> !index.incomplete())
                        .orElseThrow(() -> noPrimaryKey(parent));
        if (key.deferral().isDeferrable()) {
            throw deferrableTarget("primary key", parent);
        }
        return key;
    }

    private static Index uniqueIndexOn(Table parent, List<Integer> referenced) {
        if (Set.copyOf(referenced).size() < referenced.size()) {
            throw SqlError.of(
                    SqlState.INVALID_FOREIGN_KEY,
                    "foreign key referenced-columns list must not contain duplicates");
        }
        List<Index> candidates =
                Lists.filter(parent.completeIndexes(), index -> isUniqueOn(index, referenced));
        return candidates.stream()
                .filter(Index::isUnique)
                .findFirst()
                .orElseThrow(
                        () ->
                                candidates.isEmpty()
                                        ? noUniqueKey(parent)
                                        : deferrableTarget("unique constraint", parent));
    }

    private static SqlError deferrableTarget(String kind, Table parent) {
        return SqlError.of(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "cannot use a deferrable %s for referenced table \"%s\"",
                kind,
                parent.name());
    }

    void alter(long oid, AlterAction.AlterConstraint action) {
        Table table = context.table(oid);
        if (!(ObjectLookup.constraint(table, action.name()) instanceof Constraint.ForeignKey key)) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "constraint \"%s\" of relation \"%s\" is not a foreign key constraint",
                    action.name(),
                    table.name());
        }
        Table declarer = context.catalog().declared(new Catalog.Reference(table, key)).child();
        if (declarer.oid() != oid) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "cannot alter constraint \"%s\" on relation \"%s\"",
                            key.name(),
                            table.name())
                    .detail(
                            "Constraint \"%1$s\" is derived from constraint \"%1$s\" of relation \"%2$s\".",
                            key.name(), declarer.name())
                    .hint("You may alter the constraint it derives from instead.");
        }
        if (action.deferral() == null) {
            return;
        }
        Deferral deferral = Deferral.valueOf(action.deferral().name());
        for (var each : context.catalog().withCopies(table, key).entrySet()) {
            Constraint.ForeignKey own = (Constraint.ForeignKey) each.getValue();
            context.edit(
                    each.getKey(), draft -> draft.replace(own.oid(), own.withDeferral(deferral)));
        }
    }
}
