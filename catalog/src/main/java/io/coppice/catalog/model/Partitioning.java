package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// How a table is split into partitions: tables of their own, colocated with it, that hold all its
/// rows. Their columns match the parent's by name.
///
/// @param columnIds for each part of the key, its column, or zero if it is the next of `expressions`
@Stored(fields = "strategy columnIds partitions expressions")
public record Partitioning(
        Strategy strategy,
        List<Integer> columnIds,
        List<Partition> partitions,
        List<StoredExpression> expressions) {
    public Partitioning {
        expressions = Objects.requireNonNullElse(expressions, List.of());
    }

    public enum Strategy {
        RANGE,
        LIST,
        HASH
    }

    /// @param detaching whether DETACH CONCURRENTLY has begun, so that new snapshots pass it over
    @Stored(fields = "table bound detaching")
    public record Partition(long table, Bound bound, boolean detaching) {
        public Partition(long table, Bound bound) {
            this(table, bound, false);
        }
    }

    /// The keys of a partition. Its values have the types of the key columns.
    public sealed interface Bound {
        /// From `from`, inclusive, to `to`, exclusive, compared column by column.
        @Stored(tag = "Range", fields = "from to")
        record Range(List<Edge> from, List<Edge> to) implements Bound {}

        /// One of the values may be null.
        @Stored(tag = "Values", fields = "values")
        record Values(List<Expr.Constant> values) implements Bound {}

        /// The keys whose `PartitionHash` leaves this remainder.
        @Stored(tag = "Hash", fields = "modulus remainder")
        record Hash(int modulus, int remainder) implements Bound {}

        /// Every key that no other partition takes.
        @Stored(tag = "Default")
        record Default() implements Bound {}
    }

    /// One column of a range's end.
    ///
    /// @param infinity -1 for MINVALUE and 1 for MAXVALUE, which have no `value`; else 0
    @Stored(fields = "infinity value")
    public record Edge(int infinity, Expr.@Nullable Constant value) {}

    public Partitioning withPartitions(List<Partition> others) {
        return new Partitioning(strategy, columnIds, others, expressions);
    }

    public Partitioning withExpressions(UnaryOperator<StoredExpression> change) {
        return new Partitioning(strategy, columnIds, partitions, Lists.map(expressions, change));
    }

    /// The parts of the key.
    public List<StoredExpression> keys(Table partitioned) {
        Iterator<StoredExpression> next = expressions.iterator();
        return Lists.map(
                columnIds,
                id -> id == 0 ? next.next() : StoredExpression.of(partitioned.column(id)));
    }

    /// The ids of the columns that decide a row's partition. Without expressions they are the key itself.
    public List<Integer> inputIds() {
        if (expressions.isEmpty()) {
            return columnIds;
        }
        Stream<Integer> read =
                expressions.stream().flatMap(expression -> expression.columnIds().stream());
        return Stream.concat(columnIds.stream().filter(id -> id != 0), read).distinct().toList();
    }

    public Partitioning with(long table, Bound bound) {
        return withPartitions(Lists.append(partitions, new Partition(table, bound)));
    }

    public boolean hasDefault() {
        return Lists.any(partitions, partition -> partition.bound() instanceof Bound.Default);
    }

    public Partitioning without(long table) {
        return withPartitions(
                partitions.stream().filter(partition -> partition.table() != table).toList());
    }

    /// The partition that is being detached, of which there is one at most.
    public Optional<Long> detaching() {
        return partitions.stream().filter(Partition::detaching).map(Partition::table).findFirst();
    }

    /// @param table null for none
    public Partitioning withDetaching(@Nullable Long table) {
        return withPartitions(
                Lists.map(
                        partitions,
                        old ->
                                new Partition(
                                        old.table(),
                                        old.bound(),
                                        Objects.equals(old.table(), table))));
    }
}
