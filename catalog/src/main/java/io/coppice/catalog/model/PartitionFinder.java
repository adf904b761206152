package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Finds the partition that takes a key.
public final class PartitionFinder {
    private record Span(List<Partitioning.Edge> to, long table) {}

    private final List<SqlType> types;
    private final NavigableMap<List<Partitioning.Edge>, Span> ranges = new TreeMap<>(this::compare);
    private final Map<List<Partitioning.Edge>, Long> values = new TreeMap<>(this::compare);
    private OptionalLong rest = OptionalLong.empty();

    public PartitionFinder(Table partitioned) {
        Partitioning partitioning = requireNonNull(partitioned.partitioning());
        types = partitioning.columnIds().stream().map(id -> partitioned.column(id).type()).toList();
        for (Partitioning.Partition partition : partitioning.partitions()) {
            switch (partition.bound()) {
                case Partitioning.Bound.Range(var from, var to) ->
                        ranges.put(from, new Span(to, partition.table()));
                case Partitioning.Bound.Values(var list) ->
                        list.forEach(
                                value -> {
                                    List<Partitioning.Edge> key =
                                            List.of(new Partitioning.Edge(0, value));
                                    values.put(key, partition.table());
                                });
                case Partitioning.Bound.Default _ -> rest = OptionalLong.of(partition.table());
            }
        }
    }

    /// @param key the boxed values of the key columns
    public OptionalLong find(@Nullable Object[] key) {
        List<Partitioning.Edge> point = new ArrayList<>(key.length);
        boolean anyNull = false;
        for (int i = 0; i < key.length; i++) {
            point.add(new Partitioning.Edge(0, new Expr.Constant(types.get(i), key[i])));
            anyNull |= key[i] == null;
        }
        Long listed = values.get(point);
        if (listed != null) {
            return OptionalLong.of(listed);
        }
        Map.Entry<List<Partitioning.Edge>, Span> below = anyNull ? null : ranges.floorEntry(point);
        return below != null && compare(point, below.getValue().to()) < 0
                ? OptionalLong.of(below.getValue().table())
                : rest;
    }

    /// A partition that takes some of the keys of `bound`. The default one overlaps only its like.
    public OptionalLong overlapping(Partitioning.Bound bound) {
        return switch (bound) {
            case Partitioning.Bound.Range(var from, var to) ->
                    ranges.headMap(to).values().stream()
                            .filter(span -> compare(from, span.to()) < 0)
                            .mapToLong(Span::table)
                            .findFirst();
            case Partitioning.Bound.Values(var list) ->
                    list.stream()
                            .map(value -> values.get(List.of(new Partitioning.Edge(0, value))))
                            .filter(Objects::nonNull)
                            .mapToLong(table -> table)
                            .findFirst();
            case Partitioning.Bound.Default _ -> rest;
        };
    }

    /// Orders the ends of ranges. Columns after an infinite one do not count.
    public int compare(List<Partitioning.Edge> left, List<Partitioning.Edge> right) {
        for (int i = 0; i < left.size(); i++) {
            Expr.Constant one = left.get(i).value();
            Expr.Constant other = right.get(i).value();
            if (one == null || other == null) {
                return Integer.compare(left.get(i).infinity(), right.get(i).infinity());
            }
            int order = Values.compareNullsLast(types.get(i), one.value(), other.value());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
