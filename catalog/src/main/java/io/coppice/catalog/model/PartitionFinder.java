package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.hash.PartitionHash;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Finds the partition that takes a key, for one thread.
public final class PartitionFinder {
    private record Span(List<Partitioning.Edge> to, long table) {}

    private final List<SqlType> types;
    private final NavigableMap<List<Partitioning.Edge>, Span> ranges = new TreeMap<>(this::compare);
    private final Map<List<Partitioning.Edge>, Long> values = new TreeMap<>(this::compare);
    private final Map<Partitioning.Bound.Hash, Long> hashes = new LinkedHashMap<>();
    private final Set<Integer> moduli = new TreeSet<>();
    private final UnaryOperator<@Nullable Object[]> keyOfInputs;
    private OptionalLong rest = OptionalLong.empty();

    public PartitionFinder(Table partitioned) {
        Partitioning partitioning = requireNonNull(partitioned.partitioning());
        types = Lists.map(partitioning.keys(partitioned), key -> key.bound().type());
        keyOfInputs =
                partitioning.expressions().isEmpty()
                        ? inputs -> inputs
                        : evaluator(partitioned, partitioning);
        for (Partitioning.Partition partition : partitioning.partitions()) {
            switch (partition.bound()) {
                case Partitioning.Bound.Range(var from, var to) ->
                        ranges.put(from, new Span(to, partition.table()));
                case Partitioning.Bound.Values(var list) ->
                        list.forEach(value -> values.put(listKey(value), partition.table()));
                case Partitioning.Bound.Hash hash -> {
                    hashes.put(hash, partition.table());
                    moduli.add(hash.modulus());
                }
                case Partitioning.Bound.Default _ -> rest = OptionalLong.of(partition.table());
            }
        }
    }

    private static List<Partitioning.Edge> listKey(Expr.Constant value) {
        return List.of(new Partitioning.Edge(0, value));
    }

    private static UnaryOperator<@Nullable Object[]> evaluator(
            Table table, Partitioning partitioning) {
        List<Integer> ids = partitioning.inputIds();
        List<SqlType> inputTypes = Lists.map(ids, id -> table.column(id).type());
        UnaryOperator<Batch> keys =
                Evaluators.projection(
                        Lists.map(partitioning.keys(table), key -> key.over(ids)), Bindings.NONE);
        return inputs ->
                keys.apply(Batch.ofRows(inputTypes, Collections.singletonList(inputs))).row(0);
    }

    /// The types of the key's parts.
    public List<SqlType> types() {
        return types;
    }

    /// @param inputs a row's values of [Partitioning#inputIds]
    public @Nullable Object[] keyOf(@Nullable Object[] inputs) {
        return keyOfInputs.apply(inputs);
    }

    /// Whether the row with these values of [Partitioning#inputIds] belongs in a partition.
    public boolean sendsTo(long partition, @Nullable Object[] inputs) {
        return find(keyOf(inputs)).orElse(0) == partition;
    }

    /// @param key the boxed values of the key's parts
    public OptionalLong find(@Nullable Object[] key) {
        if (!hashes.isEmpty()) {
            return findByHash(PartitionHash.of(types, key));
        }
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

    private OptionalLong findByHash(long hash) {
        for (int modulus : moduli) {
            Long table =
                    hashes.get(
                            new Partitioning.Bound.Hash(
                                    modulus, (int) Long.remainderUnsigned(hash, modulus)));
            if (table != null) {
                return OptionalLong.of(table);
            }
        }
        return OptionalLong.empty();
    }

    /// Of two moduli, one divides the other.
    private static boolean overlap(Partitioning.Bound.Hash one, Partitioning.Bound.Hash other) {
        int smaller = Math.min(one.modulus(), other.modulus());
        return one.remainder() % smaller == other.remainder() % smaller;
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
            case Partitioning.Bound.Hash hash ->
                    hashes.entrySet().stream()
                            .filter(other -> overlap(hash, other.getKey()))
                            .min(Comparator.comparingInt(other -> other.getKey().remainder()))
                            .stream()
                            .mapToLong(Map.Entry::getValue)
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
