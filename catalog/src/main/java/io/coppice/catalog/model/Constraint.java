package io.coppice.catalog.model;

import java.util.List;

/// A named rule on a table's rows. NOT NULL is a property of the [Column].
public sealed interface Constraint {
    long oid();

    String name();

    /// PRIMARY KEY or UNIQUE, kept by an index of the same name.
    record Key(long oid, String name, boolean primary, long index) implements Constraint {}

    /// @param validated false while rows from before NOT VALID may break it
    record Check(long oid, String name, StoredExpression condition, boolean validated)
            implements Constraint {}

    /// `columns` and `parentColumns` are ids, pair by pair. `parentIndex` is unique on the latter.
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
            boolean validated)
            implements Constraint {}

    enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT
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
                            valid);
        };
    }

    default boolean validated() {
        return true;
    }
}
