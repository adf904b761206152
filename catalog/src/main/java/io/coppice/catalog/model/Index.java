package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A structure that each shard keeps beside its rows to find them faster.
///
/// @param keys a btree's keys, a bloom filter's columns, or a projection's sort order
/// @param columns the ids of a projection's columns, or of those in a btree's INCLUDE
/// @param predicate of a partial index
/// @param options as WITH gave them, checked
/// @param parent on a partition, the index of the partitioned table that this one implements
/// @param incomplete on a partitioned table, whether some partition has yet to be given its part
/// @param deferral that of the key which it keeps
@Stored(
        fields =
                "oid table name kind keys columns uniqueness predicate options parent incomplete deferral")
public record Index(
        long oid,
        long table,
        String name,
        Kind kind,
        List<Key> keys,
        List<Integer> columns,
        Uniqueness uniqueness,
        @Nullable StoredExpression predicate,
        Map<String, String> options,
        @Nullable Long parent,
        boolean incomplete,
        Deferral deferral)
        implements Relation {
    public Index {
        deferral = Objects.requireNonNullElse(deferral, Deferral.NOT_DEFERRABLE);
    }

    public Index(
            long oid,
            long table,
            String name,
            Kind kind,
            List<Key> keys,
            List<Integer> columns,
            Uniqueness uniqueness,
            @Nullable StoredExpression predicate,
            Map<String, String> options,
            @Nullable Long parent) {
        this(
                oid,
                table,
                name,
                kind,
                keys,
                columns,
                uniqueness,
                predicate,
                options,
                parent,
                false,
                Deferral.NOT_DEFERRABLE);
    }

    public enum Kind {
        BTREE,
        BLOOM,
        PROJECTION
    }

    public enum Uniqueness {
        NONE,
        NULLS_DISTINCT,
        NULLS_NOT_DISTINCT
    }

    /// The collation and the operator class are null unless they differ from the usual ones. They are kept for
    /// dumps: the order is that of the bytes, and queries use the index for no other.
    @Stored(fields = "expression descending nullsFirst collation operatorClass")
    public record Key(
            StoredExpression expression,
            boolean descending,
            boolean nullsFirst,
            @Nullable String collation,
            @Nullable String operatorClass) {
        public Key(StoredExpression expression, boolean descending, boolean nullsFirst) {
            this(expression, descending, nullsFirst, null, null);
        }

        public static Key of(Column column) {
            return new Key(StoredExpression.of(column), false, false);
        }

        /// The id of the column, if the key is a plain one.
        public @Nullable Integer columnId() {
            return expression.bound() instanceof Expr.Column column ? column.index() : null;
        }

        public SqlType type() {
            return expression.bound().type();
        }
    }

    @Override
    public String noun() {
        return kind == Kind.PROJECTION ? "projection" : "index";
    }

    /// Whether no statement can ever find a key twice. A deferrable key makes no such promise.
    public boolean isUnique() {
        return isDeclaredUnique() && !deferral.isDeferrable();
    }

    public boolean isDeclaredUnique() {
        return uniqueness != Uniqueness.NONE;
    }

    /// The ids of the key columns, up to the first key that is an expression.
    public List<Integer> leadingColumnIds() {
        return keys.stream()
                .takeWhile(key -> key.columnId() != null)
                .map(key -> requireNonNull(key.columnId()))
                .toList();
    }

    /// The ids of all the columns that it reads, in rising order.
    public List<Integer> columnsRead() {
        BitSet read = predicate == null ? new BitSet() : predicate.bound().columns();
        keys.forEach(key -> read.or(key.expression().bound().columns()));
        columns.forEach(read::set);
        return read.stream().boxed().toList();
    }

    public Index withName(String other) {
        return new Index(
                oid,
                table,
                other,
                kind,
                keys,
                columns,
                uniqueness,
                predicate,
                options,
                parent,
                incomplete,
                deferral);
    }

    public Index withParent(@Nullable Long other) {
        return new Index(
                oid,
                table,
                name,
                kind,
                keys,
                columns,
                uniqueness,
                predicate,
                options,
                other,
                incomplete,
                deferral);
    }

    public Index withIncomplete(boolean other) {
        return new Index(
                oid,
                table,
                name,
                kind,
                keys,
                columns,
                uniqueness,
                predicate,
                options,
                parent,
                other,
                deferral);
    }

    public Index withDeferral(Deferral other) {
        return new Index(
                oid,
                table,
                name,
                kind,
                keys,
                columns,
                uniqueness,
                predicate,
                options,
                parent,
                incomplete,
                other);
    }

    public Index withExpressions(UnaryOperator<StoredExpression> change) {
        List<Key> changed = keys.stream().map(key -> changed(key, change)).toList();
        return new Index(
                oid,
                table,
                name,
                kind,
                changed,
                columns,
                uniqueness,
                predicate == null ? null : change.apply(predicate),
                options,
                parent,
                incomplete,
                deferral);
    }

    private static Key changed(Key key, UnaryOperator<StoredExpression> change) {
        return new Key(
                change.apply(key.expression()),
                key.descending(),
                key.nullsFirst(),
                key.collation(),
                key.operatorClass());
    }
}
