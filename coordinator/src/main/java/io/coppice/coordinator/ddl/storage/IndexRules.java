package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;

/// Says which indexes a table can have.
public final class IndexRules {
    private static final int MAX_KEYS = 32;

    private IndexRules() {}

    /// Whether some rows could keep it from being built.
    public static boolean canFail(Index index) {
        return index.isDeclaredUnique()
                || index.predicate() != null
                || index.leadingColumnIds().size() < index.keys().size();
    }

    public static void requireUsable(Index index) {
        if (index.keys().size() > MAX_KEYS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS,
                    "cannot use more than %d columns in an index",
                    MAX_KEYS);
        }
        for (Index.Key key : index.keys()) {
            requireOrdered(key.type());
            requireImmutable(key.expression(), "index expression");
        }
        if (index.predicate() != null) {
            requireImmutable(index.predicate(), "index predicate");
        }
    }

    public static void requireNoPrimaryKey(Table table) {
        if (table.primaryKey().isPresent()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "multiple primary keys for table \"%s\" are not allowed",
                    table.name());
        }
    }

    public static void requireOrdered(SqlType type) {
        if (!type.isComparable() || type.kind() == TypeKind.UNKNOWN) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT,
                    "data type %s has no default operator class for access method \"btree\"",
                    type.displayName());
        }
        if (type.scalar().oid() == SqlType.RECORD.oid()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "column \"%s\" has pseudo-type %s",
                    type.element() == null ? "row" : "array",
                    type.displayName());
        }
    }

    /// @param role where it stands, such as `index predicate`
    public static void requireImmutable(StoredExpression expression, String role) {
        if (!StoredExpressions.isImmutable(expression)) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "functions in %s must be marked IMMUTABLE",
                    role);
        }
        if (RoutineCalls.isCalledIn(expression.bound())) {
            throw SqlError.unsupported(
                            "a function in %s %s that cannot be inlined",
                            role.startsWith("i") ? "an" : "a", role)
                    .hint(
                            "Its body must be one immutable expression, without recursion, SET or SECURITY DEFINER.");
        }
    }
}
