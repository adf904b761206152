package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.TypedRelation;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.Collations;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Resolves and checks the types that columns, attributes and domains are declared with.
public record DeclaredTypes(DdlContext context) {
    private static final Set<String> BYTE_ORDER_COLLATIONS =
            Set.of("C", "POSIX", "default", "ucs_basic");
    private static final Set<TypeKind> COLLATABLE =
            EnumSet.of(TypeKind.TEXT, TypeKind.VARCHAR, TypeKind.BPCHAR, TypeKind.NAME);

    public static void requireCollation(SqlType type, @Nullable String collation, int position) {
        if (collation != null && !BYTE_ORDER_COLLATIONS.contains(collation)) {
            throw SqlError.unsupported("a column with collation \"%s\"", collation).at(position);
        }
        if (collation != null && type.scalar().kind() == TypeKind.CITEXT) {
            throw SqlError.unsupported("COLLATE on citext").at(position);
        }
        if (collation != null && !COLLATABLE.contains(type.scalar().kind())) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "collations are not supported by type %s",
                    type.displayName());
        }
    }

    /// Unlike a domain or an attribute, a column may have a linguistic collation.
    public static void requireColumnCollation(
            SqlType type, @Nullable String collation, int position) {
        boolean linguistic = collation != null && Collations.isKnown(collation);
        requireCollation(type, linguistic ? "default" : collation, position);
    }

    public static boolean isPseudo(SqlType type) {
        return type.userType() == null
                && (type.polymorphic()
                        || EnumSet.of(
                                        TypeKind.RECORD,
                                        TypeKind.VOID,
                                        TypeKind.TRIGGER,
                                        TypeKind.CSTRING,
                                        TypeKind.UNKNOWN)
                                .contains(type.scalar().kind()));
    }

    /// Checks that a column of a relation may have this type.
    public void admit(TypedRelation relation, String column, SqlType type) {
        if (isPseudo(type)) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "column \"%s\" has pseudo-type %s",
                    column,
                    type.displayName());
        }
        if (type.contains(part -> part.entry() == relation.oid())) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "composite type %s cannot be made a member of itself",
                    relation.name());
        }
        lock(type);
    }

    /// Keeps the user's types in a type from changing until the definition that has it is committed.
    public void lock(SqlType type) {
        if (type.isUserDefined()) {
            context.lock(type.entry(), TableLock.ACCESS_SHARE);
        }
        type.parts().forEach(this::lock);
    }
}
