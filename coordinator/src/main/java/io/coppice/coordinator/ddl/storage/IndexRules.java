package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.List;
import java.util.Objects;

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

    /// Each shard of each partition checks its own keys, so equal keys must be sure to meet in one.
    public static void requireEnforceable(Table table, Index index) {
        if (!index.isDeclaredUnique()) {
            return;
        }
        List<Integer> keyColumns =
                index.keys().stream().map(Index.Key::columnId).filter(Objects::nonNull).toList();
        if (table.distribution() instanceof Distribution.Hashed hashed
                && !keyColumns.contains(hashed.columnId())) {
            String column = table.column(hashed.columnId()).name();
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "a unique constraint on distributed table \"%s\" must include the distribution column \"%s\"",
                            table.name(),
                            column)
                    .detail(
                            "\"%s\" lacks it, and each shard can only check its own rows.",
                            index.name())
                    .hint(
                            "Add the column to the key, distribute the table by a column of the key, or make it a reference table.");
        }
        if (table.partitioning() != null && !table.partitioning().expressions().isEmpty()) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "unsupported UNIQUE constraint with partition key definition")
                    .detail(
                            "UNIQUE constraints cannot be used when partition keys include expressions.");
        }
        if (table.partitioning() != null
                && !keyColumns.containsAll(table.partitioning().columnIds())) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "unique constraint on partitioned table must include all partitioning columns")
                    .detail(
                            "\"%s\" on table \"%s\" lacks a column of the partition key.",
                            index.name(), table.name());
        }
    }
}
