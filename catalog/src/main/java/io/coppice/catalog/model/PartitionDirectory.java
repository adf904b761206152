package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.hash.PartitionHash;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// A table's partitions by their bounds. It is made once for each definition of the table, and any thread may search it.
public final class PartitionDirectory {
    /// By identity, so that no definition is compared.
    private static final LoadingCache<Table, PartitionDirectory> KNOWN =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build(PartitionDirectory::new);

    private record Span(List<Partitioning.Edge> to, long table) {}

    private final Partitioning partitioning;
    private final List<SqlType> types;
    private final Map<Long, Integer> positions = new HashMap<>();
    private final NavigableMap<List<Partitioning.Edge>, Span> ranges = new TreeMap<>(this::compare);
    private final NavigableMap<List<Partitioning.Edge>, Long> values = new TreeMap<>(this::compare);
    private final Map<Partitioning.Bound.Hash, Long> hashes = new LinkedHashMap<>();
    private final Set<Integer> moduli = new TreeSet<>();
    private OptionalLong rest = OptionalLong.empty();

    private PartitionDirectory(Table partitioned) {
        partitioning = requireNonNull(partitioned.partitioning());
        types = Lists.map(partitioning.keys(partitioned), key -> key.bound().type());
        for (Partitioning.Partition partition : partitioning.partitions()) {
            positions.put(partition.table(), positions.size());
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

    public static PartitionDirectory of(Table partitioned) {
        return KNOWN.get(partitioned);
    }

    private static List<Partitioning.Edge> listKey(Expr.Constant value) {
        return List.of(new Partitioning.Edge(0, value));
    }

    public Partitioning partitioning() {
        return partitioning;
    }

    /// The types of the key's parts.
    public List<SqlType> types() {
        return types;
    }

    /// The positions, in [Partitioning#partitions], of all partitions.
    public BitSet all() {
        BitSet all = new BitSet();
        all.set(0, positions.size());
        return all;
    }

    /// The positions of those that may take a key whose first part has this value.
    public BitSet taking(@Nullable Object first) {
        if (types.size() > 1) {
            return between(first, first);
        }
        BitSet found = new BitSet();
        find(new @Nullable Object[] {first}).ifPresent(table -> mark(table, found));
        return found;
    }

    /// The positions of those that may take a key whose first part lies from `low` to `high`. Null is no bound.
    public BitSet between(@Nullable Object low, @Nullable Object high) {
        if (!hashes.isEmpty()) {
            return all();
        }
        List<Partitioning.Edge> from = extreme(low, -1);
        List<Partitioning.Edge> to = extreme(high, 1);
        BitSet found = new BitSet();
        if (compare(from, to) <= 0) {
            List<Partitioning.Edge> first = Objects.requireNonNullElse(ranges.floorKey(from), from);
            ranges.subMap(first, true, to, true)
                    .values()
                    .forEach(span -> mark(span.table(), found));
            values.subMap(from, true, to, true).values().forEach(table -> mark(table, found));
            rest.ifPresent(table -> mark(table, found));
        }
        return found;
    }

    /// The least or the greatest key that starts with a value.
    private List<Partitioning.Edge> extreme(@Nullable Object first, int infinity) {
        return Lists.generate(
                types.size(),
                part ->
                        part == 0 && first != null
                                ? new Partitioning.Edge(
                                        0, new Expr.Constant(types.getFirst(), first))
                                : new Partitioning.Edge(infinity, null));
    }

    private void mark(long table, BitSet found) {
        found.set(requireNonNull(positions.get(table)));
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

    /// The widest range within `from` and `to` that has a key which no partition takes, and overlaps none.
    public Partitioning.Bound.Range gapAround(
            List<Partitioning.Edge> key, List<Partitioning.Edge> from, List<Partitioning.Edge> to) {
        Map.Entry<List<Partitioning.Edge>, Span> below = ranges.floorEntry(key);
        List<Partitioning.Edge> above = ranges.higherKey(key);
        return new Partitioning.Bound.Range(
                below != null && compare(below.getValue().to(), from) > 0
                        ? below.getValue().to()
                        : from,
                above != null && compare(above, to) < 0 ? above : to);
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
