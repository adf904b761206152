package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Gives an index that exists a new part: as a key's, or as a partition's share of its parent's.
///
/// A partition gets its parent's indexes at once. pg_dump's scripts make them one by one and then attach
/// them, so an index that a partition is asked for and has already been given counts as made.
record IndexAttachment(DdlContext context) {
    /// ADD CONSTRAINT ... USING INDEX.
    void makeKey(long oid, AlterAction.AddKeyUsingIndex action) {
        Table table = context.table(oid);
        Index index =
                table.indexes().stream()
                        .filter(own -> own.name().equals(action.index()))
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        SqlError.of(
                                                SqlState.UNDEFINED_OBJECT,
                                                "index \"%s\" does not exist",
                                                action.index()));
        if (table.partitioning() != null) {
            throw SqlError.unsupported("ADD CONSTRAINT USING INDEX on a partitioned table");
        }
        if (keyOf(table, index).isPresent()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "index \"%s\" is already associated with a constraint",
                    index.name());
        }
        if (!index.isUnique()
                || index.predicate() != null
                || !index.keys().equals(IndexCommands.keysOn(table, index.leadingColumnIds()))) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "\"%s\" is not a unique index",
                            index.name())
                    .detail(
                            "A key needs a whole, unique index on plain columns in their default order.");
        }
        String name = Objects.requireNonNullElse(action.name(), index.name());
        ConstraintCommands.requireFree(table, name);
        if (action.primary()) {
            new ConstraintCommands(context)
                    .prepareForPrimaryKey(
                            table, index.leadingColumnIds(), ConstraintCommands.Rows.CHECKED);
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
        if (!name.equals(index.name())) {
            new RenameCommands(context).renameIndex(index, name);
        }
    }

    /// Returns true if the partition has been given such an index already, which now has this name. It
    /// must be the partition's primary key, or have the name already.
    boolean takeInherited(Index wanted, boolean primary) {
        Table table = context.table(wanted.table());
        Optional<Index> given =
                table.indexes().stream()
                        .filter(own -> own.parent() != null && areAlike(own, wanted))
                        .filter(
                                own ->
                                        primary
                                                ? table.primaryKey().equals(Optional.of(own))
                                                : own.name().equals(wanted.name()))
                        .findFirst();
        given.filter(own -> !own.name().equals(wanted.name()))
                .ifPresent(own -> new RenameCommands(context).renameIndex(own, wanted.name()));
        return given.isPresent();
    }

    /// ALTER INDEX ... ATTACH PARTITION. The index takes the place of the copy that the partition was given.
    void attach(Ddl.AttachIndex statement) {
        Index parent = index(statement.parent());
        Index child = index(statement.child());
        if (Objects.equals(child.parent(), parent.oid())) {
            return;
        }
        context.lock(child.table(), TableLock.ACCESS_EXCLUSIVE);
        Table table = context.table(child.table());
        Index given =
                table.indexes().stream()
                        .filter(
                                own ->
                                        Objects.equals(own.parent(), parent.oid())
                                                && child.parent() == null
                                                && areAlike(own, child)
                                                && keyOf(table, own).isPresent()
                                                        == keyOf(table, child).isPresent())
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        SqlError.of(
                                                        SqlState.INVALID_OBJECT_DEFINITION,
                                                        "cannot attach index \"%s\" as a partition of index \"%s\"",
                                                        child.name(),
                                                        parent.name())
                                                .detail("The index definitions do not match."));
        new DropCascade(context, false).removeIndex(child);
        new RenameCommands(context).renameIndex(given, child.name());
    }

    private Index index(QualifiedName name) {
        Relation found = context.relation(name);
        if (found instanceof Index index) {
            return index;
        }
        throw DdlContext.notA("index", found);
    }

    private static Optional<Constraint.Key> keyOf(Table table, Index index) {
        return table.constraints(Constraint.Key.class).stream()
                .filter(key -> key.index() == index.oid())
                .findFirst();
    }

    private static boolean areAlike(Index one, Index other) {
        UnaryOperator<StoredExpression> callKind =
                expression -> new StoredExpression("", expression.bound());
        Index left = one.withExpressions(callKind);
        Index right = other.withExpressions(callKind);
        return left.kind() == right.kind()
                && left.keys().equals(right.keys())
                && left.columns().equals(right.columns())
                && left.uniqueness() == right.uniqueness()
                && Objects.equals(left.predicate(), right.predicate());
    }
}
