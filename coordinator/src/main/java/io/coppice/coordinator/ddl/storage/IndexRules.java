package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Exclusion;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.OperatorClass;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.List;

/// Says which indexes a table can have.
public final class IndexRules {
    private static final int MAX_KEYS = 32;
    private static final String INLINING_HINT =
            "Its body must compute only with immutable expressions: no table, join, notice or recursion.";

    private IndexRules() {}

    /// Whether some rows could keep it from being built.
    public static boolean canFail(Index index) {
        if (index.isAggregateProjection()) {
            return false; // Such rows are left to the queries that read them.
        }
        return index.isDeclaredUnique()
                || index.isExclusion()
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
        if (index.isAggregateProjection()) {
            requireSameForAll(index);
        }
        for (Index.Key key : index.keys()) {
            requireClass(index.kind(), key);
            requireImmutable(key.expression(), "index expression");
        }
        if (index.predicate() != null) {
            requireImmutable(index.predicate(), "index predicate");
        }
    }

    /// What a projection keeps must be what any session would compute, at any time.
    private static void requireSameForAll(Index projection) {
        List<Expr> computed = Lists.map(projection.keys(), key -> key.expression().bound());
        computed.forEach(IndexRules::requireSameForAll);
        projection
                .partials()
                .forEach(partial -> partial.inputs().forEach(IndexRules::requireSameForAll));
    }

    private static void requireSameForAll(Expr expression) {
        expression.children().forEach(IndexRules::requireSameForAll);
        if (!(expression instanceof Expr.Call call)) {
            return;
        }
        if (StoredExpressions.isMutableCall(call)) {
            throw mutableInProjection(call);
        }
        if (RoutineCalls.isOne(call.signature())) {
            throw SqlError.unsupported("a function in a projection that needs the coordinator")
                    .hint(INLINING_HINT);
        }
    }

    private static SqlError mutableInProjection(Expr.Call call) {
        SqlError error =
                SqlError.of(
                        SqlState.INVALID_OBJECT_DEFINITION,
                        "functions in a projection must be marked IMMUTABLE");
        String function =
                RoutineCalls.isOne(call.signature())
                        ? "A function that it calls"
                        : call.signature();
        if (Functions.bySignature(call.signature()).volatility() == Volatility.VOLATILE) {
            return error.detail("%s is volatile.", function);
        }
        boolean zoned =
                !call.arguments().isEmpty()
                        && Lists.any(
                                Lists.append(call.arguments(), call),
                                part -> part.type().kind() == TypeKind.TIMESTAMPTZ);
        return zoned
                ? error.detail("%s depends on the session's time zone.", function)
                        .hint("Name the zone, as in date_trunc('hour', at, 'UTC').")
                : error.detail("%s depends on the session or on the time.", function);
    }

    /// A key's type may have changed since its class was chosen.
    private static void requireClass(Index.Kind method, Index.Key key) {
        boolean suits =
                OperatorClass.of(method, key)
                        .filter(found -> (found.extension() == null) == (key.extension() == null))
                        .isPresent();
        if (!suits) {
            throw key.operatorClass() == null
                    ? OperatorClasses.noDefault(method, key.type())
                    : OperatorClasses.mismatch(key.operatorClass(), key.type());
        }
        requireOrdered(key.type());
        if (key.exclusion() instanceof Exclusion(var operator, Expr call)
                && call != null
                && call.children().getFirst().type().base().kind() != key.type().base().kind()) {
            throw SqlError.unsupported(
                            "changing the type of a key that an exclusion constraint compares with %s",
                            operator)
                    .hint("Drop the constraint, and add it again afterwards.");
        }
    }

    /// An exclusion constraint compares no rows of different partitions.
    public static void requireWithinPartitions(Index index, Table table) {
        Partitioning partitioning = table.partitioning();
        if (index.isExclusion()
                && partitioning != null
                && !partitioning.columnIds().stream().allMatch(index::excludesOnlyEqual)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "unique constraint on partitioned table must include all partitioning columns");
        }
    }

    /// Refuses what PostgreSQL's method of that name cannot do.
    public static void requireAbleMethod(Index index) {
        Index.Kind kind = index.kind();
        if (kind == Index.Kind.BTREE || !kind.isStandard()) {
            return;
        }
        String lacking = null;
        if (index.isDeclaredUnique()) {
            lacking = "unique indexes";
        } else if (!index.columns().isEmpty()
                && kind != Index.Kind.GIST
                && kind != Index.Kind.SPGIST) {
            lacking = "included columns";
        } else if (index.keys().size() > 1
                && (kind == Index.Kind.HASH || kind == Index.Kind.SPGIST)) {
            lacking = "multicolumn indexes";
        } else if (Lists.any(index.keys(), Index.Key::descending)) {
            lacking = "ASC/DESC options";
        } else if (Lists.any(index.keys(), Index.Key::nullsFirst)) {
            lacking = "NULLS FIRST/LAST options";
        }
        if (lacking != null) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "access method \"%s\" does not support %s",
                    kind.method(),
                    lacking);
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
            throw OperatorClasses.noDefault(Index.Kind.BTREE, type);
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
                    .hint(INLINING_HINT);
        }
    }
}
