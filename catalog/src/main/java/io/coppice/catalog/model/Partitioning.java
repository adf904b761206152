package io.coppice.catalog.model;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How a table is split into partitions: tables of their own, colocated with it, that hold all its
/// rows. Their columns match the parent's by name.
@Stored(fields = "strategy columnIds partitions")
public record Partitioning(Strategy strategy, List<Integer> columnIds, List<Partition> partitions) {
    public enum Strategy {
        RANGE,
        LIST
    }

    @Stored(fields = "table bound")
    public record Partition(long table, Bound bound) {}

    /// The keys of a partition. Its values have the types of the key columns.
    public sealed interface Bound {
        /// From `from`, inclusive, to `to`, exclusive, compared column by column.
        @Stored(tag = "Range", fields = "from to")
        record Range(List<Edge> from, List<Edge> to) implements Bound {}

        /// One of the values may be null.
        @Stored(tag = "Values", fields = "values")
        record Values(List<Expr.Constant> values) implements Bound {}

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
        return new Partitioning(strategy, columnIds, others);
    }

    public Partitioning without(long table) {
        return withPartitions(
                partitions.stream().filter(partition -> partition.table() != table).toList());
    }
}
