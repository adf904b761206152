package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A named rule on a table's rows. NOT NULL is a property of the [Column].
public sealed interface Constraint {
    long oid();

    String name();

    /// PRIMARY KEY, UNIQUE or EXCLUDE, kept by an index of the same name.
    @Stored(tag = "Key", fields = "oid name primary index")
    record Key(long oid, String name, boolean primary, long index) implements Constraint {}

    /// @param validated false while rows from before NOT VALID may break it
    @Stored(tag = "Check", fields = "oid name condition validated")
    record Check(long oid, String name, StoredExpression condition, boolean validated)
            implements Constraint {}

    /// `columns` and `parentColumns` are ids, pair by pair. `parentIndex` is unique on the latter.
    ///
    /// @param resetOnDelete the ids of the columns that ON DELETE SET NULL or SET DEFAULT names; none for all
    /// @param inheritedName in a partition, the name of the parent's key that it stands for, if that is not its own
    @Stored(
            tag = "ForeignKey",
            fields =
                    "oid name columns parent parentColumns parentIndex matchFull onDelete"
                            + " onUpdate validated deferral resetOnDelete inheritedName")
    record ForeignKey(
            long oid,
            String name,
            List<Integer> columns,
            long parent,
            List<Integer> parentColumns,
            long parentIndex,
            boolean matchFull,
            Action onDelete,
            Action onUpdate,
            boolean validated,
            Deferral deferral,
            List<Integer> resetOnDelete,
            @Nullable String inheritedName)
            implements Constraint {
        public ForeignKey {
            deferral = Objects.requireNonNullElse(deferral, Deferral.NOT_DEFERRABLE);
            resetOnDelete = Objects.requireNonNullElse(resetOnDelete, List.of());
        }

        public ForeignKey withDeferral(Deferral other) {
            return new ForeignKey(
                    oid,
                    name,
                    columns,
                    parent,
                    parentColumns,
                    parentIndex,
                    matchFull,
                    onDelete,
                    onUpdate,
                    validated,
                    other,
                    resetOnDelete,
                    inheritedName);
        }

        public ForeignKey withInheritedName(@Nullable String other) {
            return new ForeignKey(
                    oid,
                    name,
                    columns,
                    parent,
                    parentColumns,
                    parentIndex,
                    matchFull,
                    onDelete,
                    onUpdate,
                    validated,
                    deferral,
                    resetOnDelete,
                    other);
        }

        /// Whether the two ask the same of a table's rows.
        public boolean isLike(ForeignKey other) {
            return other.withInheritedName(inheritedName).with(oid, name, validated).equals(this);
        }

        /// The same, for a table whose columns have other ids.
        public ForeignKey renumbered(UnaryOperator<Integer> newId) {
            return new ForeignKey(
                    oid,
                    name,
                    Lists.map(columns, newId),
                    parent,
                    parentColumns,
                    parentIndex,
                    matchFull,
                    onDelete,
                    onUpdate,
                    validated,
                    deferral,
                    Lists.map(resetOnDelete, newId),
                    null);
        }

        /// Those of `columns` whose values are compared as they are, with zero in place of the others.
        public List<Integer> unconvertedColumns(Table child, Table referenced) {
            return Lists.generate(
                    columns.size(), i -> isConverted(i, child, referenced) ? 0 : columns.get(i));
        }

        private boolean isConverted(int part, Table child, Table referenced) {
            return !KeyConversion.isNeedless(
                    child.column(columns.get(part)).type(),
                    referenced.column(parentColumns.get(part)).type());
        }

        /// Whether one of its actions updates the referring rows.
        public boolean assigns() {
            return onUpdate == Action.CASCADE
                    || Stream.of(onDelete, onUpdate).anyMatch(ForeignKey::overwritesKey);
        }

        public static boolean overwritesKey(Action action) {
            return action == Action.SET_NULL || action == Action.SET_DEFAULT;
        }

        /// Whether each row lies in the same group as its parent, so that neither side need ask another.
        public boolean staysInShard(Table child, Table referenced) {
            if (referenced.globalKeyOf(parentIndex).isPresent()) {
                return false;
            }
            if (child.distribution() instanceof Distribution.Hashed own
                    && referenced.distribution() instanceof Distribution.Hashed other) {
                int part = parentColumns.indexOf(other.columnId());
                return own.colocation() == other.colocation()
                        && part >= 0
                        && unconvertedColumns(child, referenced).get(part) == own.columnId();
            }
            return child.distribution() instanceof Distribution.Undistributed
                    && child.distribution().equals(referenced.distribution());
        }

        /// @param values those of `columns`
        public SqlError missingParent(Table child, Table referenced, @Nullable Object[] values) {
            return violatedBy(child)
                    .detail(
                            "Key %s is not present in table \"%s\".",
                            RowText.ofKey(child, columns, values), referenced.name());
        }

        public SqlError partlyNull(Table child) {
            return violatedBy(child)
                    .detail("MATCH FULL does not allow mixing of null and nonnull key values.");
        }

        private SqlError violatedBy(Table child) {
            return child.blame(
                    name,
                    SqlError.of(
                            SqlState.FOREIGN_KEY_VIOLATION,
                            "insert or update on table \"%s\" violates foreign key constraint \"%s\"",
                            child.name(),
                            name));
        }
    }

    enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        public boolean changesRows() {
            return this != NO_ACTION && this != RESTRICT;
        }
    }

    default Constraint with(long newOid, String newName, boolean valid) {
        return switch (this) {
            case Key key -> new Key(newOid, newName, key.primary(), key.index());
            case Check check -> new Check(newOid, newName, check.condition(), valid);
            case ForeignKey key ->
                    new ForeignKey(
                            newOid,
                            newName,
                            key.columns(),
                            key.parent(),
                            key.parentColumns(),
                            key.parentIndex(),
                            key.matchFull(),
                            key.onDelete(),
                            key.onUpdate(),
                            valid,
                            key.deferral(),
                            key.resetOnDelete(),
                            key.inheritedName());
        };
    }

    default boolean validated() {
        return true;
    }
}
