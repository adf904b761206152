package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// A unique index that no shard can enforce by itself, with its parts in all the partitions below.
///
/// @param parts the index itself, and then the others
public record KeyScope(List<Index> parts) {
    /// Those of a table and its partitions.
    public static List<KeyScope> within(Catalog catalog, Table root) {
        List<KeyScope> scopes = new ArrayList<>();
        for (Table table : catalog.withPartitions(root)) {
            for (Index index : table.completeIndexes()) {
                if (index.isDeclaredUnique() && isTopmost(catalog, table, index)) {
                    List<Index> parts = withParts(catalog, index).toList();
                    if (Lists.any(parts, part -> isScattered(catalog.table(part.table()), part))) {
                        scopes.add(new KeyScope(parts));
                    }
                }
            }
        }
        return scopes;
    }

    public Index top() {
        return parts.getFirst();
    }

    /// An index that is still incomplete promises nothing.
    private static boolean isTopmost(Catalog catalog, Table table, Index index) {
        return index.parent() == null
                || table.parent() == null
                || catalog.table(table.parent()).index(index.parent()).incomplete();
    }

    private static Stream<Index> withParts(Catalog catalog, Index index) {
        Stream<Index> below =
                catalog.partitionsOf(index).stream()
                        .flatMap(part -> withParts(catalog, (Index) part));
        return Stream.concat(Stream.of(index), below);
    }

    /// Whether the table could send rows with equal keys to different shards or partitions.
    private static boolean isScattered(Table table, Index index) {
        List<Integer> columns =
                index.keys().stream().map(Index.Key::columnId).filter(Objects::nonNull).toList();
        Partitioning partitioning = table.partitioning();
        return (table.distribution() instanceof Distribution.Hashed hashed
                        && !columns.contains(hashed.columnId()))
                || (partitioning != null && !columns.containsAll(partitioning.columnIds()));
    }
}
