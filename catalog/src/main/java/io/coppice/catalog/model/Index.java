package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.inverted.Tokenizer;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.RangeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A structure that each shard keeps beside its rows to find them faster.
///
/// @param keys an index's keys, a bloom filter's columns, a projection's sort order, or what it groups by
/// @param columns the ids of a projection's columns, or of those in INCLUDE
/// @param predicate of a partial index
/// @param options as WITH gave them, checked
/// @param parent on a partition, the index of the partitioned table that this one implements
/// @param incomplete on a partitioned table, whether some partition has yet to be given its part
/// @param deferral that of the key which it keeps
/// @param aggregates those of an aggregate projection. Each is bound to a [PartialAggregate#pack]
@Stored(
        fields =
                "oid table name kind keys columns uniqueness predicate options parent incomplete deferral aggregates")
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
        Deferral deferral,
        List<StoredExpression> aggregates)
        implements Relation {
    public Index {
        deferral = Objects.requireNonNullElse(deferral, Deferral.NOT_DEFERRABLE);
        aggregates = Objects.requireNonNullElse(aggregates, List.of());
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
                Deferral.NOT_DEFERRABLE,
                List.of());
    }

    /// The access method as it was written. A BRIN index stores nothing, since every chunk has its bounds anyway.
    public enum Kind {
        BTREE,
        HASH,
        GIN,
        GIST,
        SPGIST,
        BRIN,
        BLOOM,
        PROJECTION;

        /// Whether it is one of PostgreSQL's, which a dump may name.
        public boolean isStandard() {
            return this != BLOOM && this != PROJECTION;
        }

        public String method() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Uniqueness {
        NONE,
        NULLS_DISTINCT,
        NULLS_NOT_DISTINCT
    }

    /// The collation and the operator class are null unless they differ from the usual ones. A btree keeps
    /// them for dumps: its order is that of the bytes, and queries use it for no other.
    ///
    /// @param extension the oid of that which the operator class comes with
    /// @param exclusion null unless the index keeps an exclusion constraint
    @Stored(fields = "expression descending nullsFirst collation operatorClass extension exclusion")
    public record Key(
            StoredExpression expression,
            boolean descending,
            boolean nullsFirst,
            @Nullable String collation,
            @Nullable String operatorClass,
            @Nullable Long extension,
            @Nullable Exclusion exclusion) {

        public Key(StoredExpression expression, boolean descending, boolean nullsFirst) {
            this(expression, descending, nullsFirst, null, null, null, null);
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

        public Key excluding(Exclusion other) {
            return new Key(
                    expression, descending, nullsFirst, collation, operatorClass, extension, other);
        }

        /// Whether each value is one interval, and the type orders them by their starts.
        public boolean excludesOverlapOfIntervals() {
            return exclusion != null
                    && exclusion.operator().equals(Exclusion.OVERLAPS)
                    && (type().base() instanceof RangeType
                            || TypeCategory.of(type()) == TypeCategory.NETWORK);
        }

        /// As a key of an inverted index. See [Tokenizer#of].
        public @Nullable Tokenizer tokenizer() {
            return Tokenizer.of(type(), operatorClass);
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

    public boolean isExclusion() {
        return keys.getFirst().exclusion() != null;
    }

    public boolean isAggregateProjection() {
        return !aggregates.isEmpty();
    }

    /// The states that an aggregate projection keeps, in the order of its files. Some may be equal. Rows
    /// are always counted, and so are the values of each sum, which gives their average.
    public List<PartialAggregate> partials() {
        List<PartialAggregate> all = new ArrayList<>(List.of(PartialAggregate.COUNT_ROWS));
        for (StoredExpression aggregate : aggregates) {
            for (PartialAggregate each : PartialAggregate.unpack(aggregate.bound())) {
                all.add(each);
                if (each.signature().equals(AggregateCall.SUM)) {
                    all.add(PartialAggregate.count(each.arguments(), each.filter()));
                }
            }
        }
        return all;
    }

    /// Whether it is stored as keys in order.
    public boolean isBtree() {
        return (kind == Kind.BTREE || kind == Kind.HASH) && !isExclusion();
    }

    /// Whether it is stored as posting lists.
    public boolean isInverted() {
        return kind == Kind.GIN || kind == Kind.GIST || kind == Kind.SPGIST || isExclusion();
    }

    /// Whether rows that break its exclusion constraint must be equal in a column.
    public boolean excludesOnlyEqual(int columnId) {
        return keys.stream()
                .anyMatch(
                        key ->
                                Objects.equals(key.columnId(), columnId)
                                        && key.exclusion() != null
                                        && key.exclusion().isEquality());
    }

    /// Whether rows that break its exclusion constraint must lie in one shard.
    public boolean excludesWithinShard(Table owner) {
        return !(owner.distribution() instanceof Distribution.Hashed hashed)
                || excludesOnlyEqual(hashed.columnId());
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
        aggregates.forEach(aggregate -> read.or(aggregate.bound().columns()));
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
                deferral,
                aggregates);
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
                deferral,
                aggregates);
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
                deferral,
                aggregates);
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
                other,
                aggregates);
    }

    public Index withExpressions(UnaryOperator<StoredExpression> change) {
        return with(
                        keys.stream().map(key -> changed(key, change)).toList(),
                        predicate == null ? null : change.apply(predicate))
                .withAggregates(Lists.map(aggregates, change));
    }

    public Index withAggregates(List<StoredExpression> others) {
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
                deferral,
                others);
    }

    public Index withKeys(List<Key> others) {
        return with(others, predicate);
    }

    private Index with(List<Key> changed, @Nullable StoredExpression condition) {
        return new Index(
                oid,
                table,
                name,
                kind,
                changed,
                columns,
                uniqueness,
                condition,
                options,
                parent,
                incomplete,
                deferral,
                aggregates);
    }

    private static Key changed(Key key, UnaryOperator<StoredExpression> change) {
        return new Key(
                change.apply(key.expression()),
                key.descending(),
                key.nullsFirst(),
                key.collation(),
                key.operatorClass(),
                key.extension(),
                key.exclusion());
    }
}
