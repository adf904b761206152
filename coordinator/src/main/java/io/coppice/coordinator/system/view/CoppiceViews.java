package io.coppice.coordinator.system.view;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.PartitionDefinitions;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.types.TypeKind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The views of schema `coppice`: where tables live, how they are laid out, and what queries skip.
public final class CoppiceViews {
    /// One copy of a shard.
    public record Shard(Table table, ShardMessages.ShardReport report) {}

    private CoppiceViews() {}

    public static List<SystemRelation<?>> all() {
        return List.of(
                ClusterViews.nodes(),
                ClusterViews.replicas(),
                ClusterViews.shardMoves(),
                tables(),
                shards(),
                partitions(),
                sortProgress());
    }

    public static Stream<Shard> shardsOf(SessionView view) {
        Map<Long, Table> tables =
                CatalogObjects.of(view)
                        .tables()
                        .collect(Collectors.toMap(Table::oid, table -> table));
        return view.cluster().shards().stream()
                .flatMap(
                        report ->
                                Stream.ofNullable(tables.get(report.table()))
                                        .filter(table -> table.shardIds().contains(report.shard()))
                                        .map(table -> new Shard(table, report)))
                .sorted(
                        Comparator.comparingLong((Shard shard) -> shard.report().shard())
                                .thenComparingInt(shard -> shard.report().group()));
    }

    public static <T> SystemRelation<T> view(
            String name, int number, Function<SessionView, Stream<T>> items) {
        return new SystemRelation<>(
                SystemSchema.COPPICE, name, SystemSchema.COPPICE.oid() + number, items);
    }

    private static SystemRelation<?> tables() {
        return view("tables", 2, view -> CatalogObjects.of(view).tables())
                .lookup("table_name text", CoppiceViews::name)
                .column(
                        "table_type text",
                        table ->
                                switch (table.distribution()) {
                                    case Distribution.Hashed _ -> "distributed";
                                    case Distribution.Reference _ -> "reference";
                                    case Distribution.Undistributed _ -> "undistributed";
                                })
                .column(
                        "distribution_column text",
                        table ->
                                hashed(table).map(hashed -> table.column(hashed.columnId()).name()))
                .column(
                        "hash_function text",
                        table -> hashed(table).map(hashed -> lower(hashed.hash())))
                .column(
                        "colocation_id int8",
                        table -> hashed(table).map(Distribution.Hashed::colocation))
                .column("shard_count int4", table -> table.distribution().shardCount())
                .column(
                        "sort_by text",
                        table ->
                                table.sortBy().stream()
                                        .map(id -> table.column(id).name())
                                        .reduce((left, right) -> left + ", " + right))
                .lookup(
                        "partition_key text",
                        (view, table) -> new PartitionDefinitions(view).partitionKey(table));
    }

    private static SystemRelation<?> shards() {
        return view("shards", 3, CoppiceViews::shardsOf)
                .lookup("table_name text", (view, shard) -> name(view, shard.table()))
                .column("shard_id int8", shard -> shard.report().shard())
                .column(
                        "shard_index int4",
                        shard -> shard.table().shardIds().indexOf(shard.report().shard()))
                .column("replica_group int4", shard -> shard.report().group())
                .lookup(
                        "nodes text[]",
                        (view, shard) ->
                                view.cluster().topology().members(shard.report().group()).stream()
                                        .map(node -> node.address().toString())
                                        .toList())
                .column("row_count int8", shard -> shard.report().rows())
                .column("buffered_rows int8", shard -> shard.report().bufferedRows())
                .column("segments int8", shard -> shard.report().segments())
                .column("size_bytes int8", shard -> shard.report().bytes());
    }

    private static SystemRelation<?> partitions() {
        return view(
                        "partitions",
                        4,
                        view ->
                                CatalogObjects.of(view)
                                        .tables()
                                        .filter(table -> table.parent() != null))
                .lookup(
                        "table_name text",
                        (view, table) ->
                                name(view, view.catalog().table(requireNonNull(table.parent()))))
                .lookup("partition_name text", CoppiceViews::name)
                .lookup(
                        "bound text",
                        (view, table) -> new PartitionDefinitions(view).partitionBound(table));
    }

    private static SystemRelation<?> sortProgress() {
        return view(
                        "sort_progress",
                        5,
                        view -> shardsOf(view).filter(shard -> !shard.table().sortBy().isEmpty()))
                .lookup("table_name text", (view, shard) -> name(view, shard.table()))
                .column("shard_id int8", shard -> shard.report().shard())
                .column("sorted_rows int8", shard -> shard.report().sortedRows())
                .column(
                        "unsorted_rows int8",
                        shard -> shard.report().rows() - shard.report().sortedRows());
    }

    private static Optional<Distribution.Hashed> hashed(Table table) {
        return table.distribution() instanceof Distribution.Hashed hashed
                ? Optional.of(hashed)
                : Optional.empty();
    }

    private static String name(SessionView view, Table table) {
        return view.names().nameOf(TypeKind.REGCLASS, table.oid());
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
