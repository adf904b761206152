package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.Objects;
import java.util.function.Function;

/// Gives an index that exists a new part: as a key's, or as a partition's share of its parent's.

public record IndexAttachment(DdlContext context) {
    /// ADD CONSTRAINT ... USING INDEX.
    void makeKey(long oid, AlterAction.AddKeyUsingIndex action) {
        Table table = context.table(oid);
        Index index =
                table.indexes().stream()
                        .filter(own -> own.name().equals(action.index()))
                        .findFirst()
                        .orElseThrow(() -> noSuchIndex(action));
        if (table.partitioning() != null) {
            throw SqlError.unsupported("ADD CONSTRAINT USING INDEX on a partitioned table");
        }
        if (table.keyOf(index).isPresent()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "index \"%s\" is already associated with a constraint",
                    index.name());
        }
        if (!index.isUnique()
                || index.predicate() != null
                || Lists.any(index.keys(), key -> !isPlainColumn(key))) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "\"%s\" is not a unique index",
                            index.name())
                    .detail(
                            "A key needs a whole, unique index on plain columns in their default order.");
        }
        String name = Objects.requireNonNullElse(action.name(), index.name());
        NewNames.requireFreeConstraint(table, name);
        if (action.primary()) {
            if (index.uniqueness() == Index.Uniqueness.NULLS_NOT_DISTINCT) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "primary keys cannot use NULLS NOT DISTINCT indexes");
            }
            new ConstraintCommands(context)
                    .prepareForPrimaryKey(table, index.leadingColumnIds(), ExistingRows.CHECKED);
        }
        context.edit(
                oid,
                draft ->
                        draft.constraints.add(
                                new Constraint.Key(
                                        context.editor().newOid(),
                                        name,
                                        action.primary(),
                                        index.oid())));
        Deferral deferral = Deferral.valueOf(action.deferral().name());
        if (deferral.isDeferrable()) {
            requireUnreferenced(index);
            context.edit(oid, draft -> draft.replace(index.withDeferral(deferral)));
        }
        if (!name.equals(index.name())) {
            new NewNames(context).renameIndex(index, name);
        }
    }

    private static boolean isPlainColumn(Index.Key key) {
        return key.columnId() != null && key.equals(new Index.Key(key.expression(), false, false));
    }

    private void requireUnreferenced(Index index) {
        if (Lists.any(
                context.catalog().referencesTo(index.table()),
                reference -> reference.key().parentIndex() == index.oid())) {
            throw SqlError.unsupported("a deferrable key on an index that a foreign key refers to");
        }
    }

    private static SqlError noSuchIndex(AlterAction.AddKeyUsingIndex action) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT, "index \"%s\" does not exist", action.index());
    }

    /// ALTER INDEX ... ATTACH PARTITION.
    public void attach(Ddl.AttachIndex statement) {
        Index parent = index(statement.parent());
        Index child = index(statement.child());
        context.lock(parent.table(), TableLock.SHARE_ROW_EXCLUSIVE);
        if (!Objects.equals(child.parent(), parent.oid())) {
            requireAttachable(parent, child);
            context.edit(child.table(), draft -> draft.replace(child.withParent(parent.oid())));
        }
        complete(parent);
    }

    private void requireAttachable(Index parent, Index child) {
        Table above = context.table(parent.table());
        Table table = context.table(child.table());
        if (above.partitioning() == null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "ALTER action ATTACH PARTITION cannot be performed on relation \"%s\"",
                            parent.name())
                    .detail("This operation is not supported for indexes.");
        }
        Function<SqlState, SqlError> refusal =
                state ->
                        SqlError.of(
                                state,
                                "cannot attach index \"%s\" as a partition of index \"%s\"",
                                child.name(),
                                parent.name());
        SqlError unready = refusal.apply(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE);
        if (table.partOf(parent.oid()).isPresent()) {
            throw unready.detail(
                    "Another index is already attached for partition \"%s\".", table.name());
        }
        if (child.parent() != null) {
            throw unready.detail(
                    "Index \"%s\" is already attached to another index.", child.name());
        }
        if (!Objects.equals(table.parent(), above.oid())) {
            throw unready.detail(
                    "Index \"%s\" is not an index on any partition of table \"%s\".",
                    child.name(), above.name());
        }
        SqlError unlike = refusal.apply(SqlState.INVALID_OBJECT_DEFINITION);
        if (!new DefinitionCloner(context, above, table.oid()).isTwin(child, parent)) {
            throw unlike.detail("The index definitions do not match.");
        }
        if (above.keyOf(parent).isPresent() && table.keyOf(child).isEmpty()) {
            throw unlike.detail(
                    "The index \"%s\" belongs to a constraint in table \"%s\" but no constraint exists for index \"%s\".",
                    parent.name(), above.name(), child.name());
        }
    }

    /// An index is complete once each partition has a complete part of it.
    private void complete(Index index) {
        Table table = context.table(index.table());
        boolean whole =
                table.partitionIds().stream()
                        .map(partition -> context.table(partition).partOf(index.oid()))
                        .allMatch(part -> part.isPresent() && !part.get().incomplete());
        if (index.incomplete() && whole) {
            context.edit(table.oid(), draft -> draft.replace(index.withIncomplete(false)));
            if (index.parent() != null) {
                complete(context.table(requireNonNull(table.parent())).index(index.parent()));
            }
        }
    }

    private Index index(QualifiedName name) {
        Relation found = new ObjectLookup(context).relation(name);
        if (found instanceof Index index) {
            return index;
        }
        throw ObjectLookup.notA("index", found);
    }
}
