package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.Optional;

/// Anything that can be dropped or depended on: an entry, or a part of one.
///
/// @param entry the oid of the entry that is the object, or holds it
/// @param member a column's id, or the oid of a constraint, an index, a trigger or a policy; zero for a whole entry
@Stored(fields = "kind entry member")
public record ObjectAddress(Kind kind, long entry, long member) {
    public enum Kind {
        ENTRY,
        COLUMN,
        /// A column's default, or the expression that generates it.
        DEFAULT,
        CONSTRAINT,
        INDEX,
        TRIGGER,
        POLICY
    }

    public static ObjectAddress of(long entry) {
        return new ObjectAddress(Kind.ENTRY, entry, 0);
    }

    public static ObjectAddress of(Relation relation) {
        return relation instanceof Index index
                ? index(index.table(), index.oid())
                : of(relation.oid());
    }

    public static ObjectAddress column(long relation, int id) {
        return new ObjectAddress(Kind.COLUMN, relation, id);
    }

    public static ObjectAddress defaultOf(long table, int columnId) {
        return new ObjectAddress(Kind.DEFAULT, table, columnId);
    }

    public static ObjectAddress constraint(long table, long oid) {
        return new ObjectAddress(Kind.CONSTRAINT, table, oid);
    }

    public static ObjectAddress index(long table, long oid) {
        return new ObjectAddress(Kind.INDEX, table, oid);
    }

    public static ObjectAddress trigger(long table, long oid) {
        return new ObjectAddress(Kind.TRIGGER, table, oid);
    }

    public static ObjectAddress policy(long table, long oid) {
        return new ObjectAddress(Kind.POLICY, table, oid);
    }

    /// That of the user's type that a value has, or is an array of.
    public static Optional<ObjectAddress> of(SqlType type) {
        SqlType named = type.userType();
        // An enum without an array's oid is of format 1, whose log must replay without this
        // dependency.
        return named == null || (named.enumType() != null && named.arrayOid() == 0)
                ? Optional.empty()
                : Optional.of(of(named.entry()));
    }

    /// The object's own oid. A column or a default has that of its relation.
    public long oid() {
        return switch (kind) {
            case ENTRY, COLUMN, DEFAULT -> entry;
            case CONSTRAINT, INDEX, TRIGGER, POLICY -> member;
        };
    }

    public int columnId() {
        return kind == Kind.COLUMN || kind == Kind.DEFAULT ? (int) member : 0;
    }

    /// Whether `other` is this object, or one of its columns.
    public boolean covers(ObjectAddress other) {
        return equals(other)
                || (kind == Kind.ENTRY && other.kind == Kind.COLUMN && entry == other.entry);
    }
}
