package io.coppice.coordinator.system.view;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.cluster.Usage;
import io.coppice.coordinator.cluster.Usage.Measure;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's views of how tables, indexes and databases are used, and of what columns hold. What
/// Coppice does not measure is null.
final class StatisticsViews {
    /// Above this share of the rows, the number of distinct values is taken to grow with the table.
    private static final double GROWING_SHARE = 0.1;

    private record Used<T>(T object, long oid, Usage.Report usage) {
        long count(Measure measure) {
            return usage.of(oid, measure);
        }
    }

    private record TableRow(
            Table table, Usage.Report usage, List<ShardMessages.ShardReport> shards) {
        /// Null for a table without an index.
        @Nullable Long overIndexes(Measure measure, BinaryOperator<Long> combine) {
            return table.indexes().stream()
                    .map(index -> usage.of(index.oid(), measure))
                    .reduce(combine)
                    .orElse(null);
        }
    }

    private record ColumnRow(
            Table table, Column column, long rows, TableStatistics.ColumnStatistics values) {}

    private StatisticsViews() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                tables("pg_stat_user_tables", 12_033),
                tables("pg_stat_all_tables", 12_034),
                indexes("pg_stat_user_indexes", 12_104),
                indexes("pg_stat_all_indexes", 12_105),
                databases(),
                columns());
    }

    private static SystemRelation<?> tables(String name, long oid) {
        return SystemRelation.of(name, oid, StatisticsViews::tableRows)
                .column("relid oid", row -> row.table().oid())
                .lookup(
                        "schemaname name",
                        (view, row) -> RelationCatalogs.schemaName(view, row.table()))
                .column("relname name", row -> row.table().name())
                .column("seq_scan int8", ofTable(Measure.SEQ_SCANS))
                .column("last_seq_scan timestamptz", timeOfTable(Measure.LAST_SEQ_SCAN))
                .column("seq_tup_read int8", ofTable(Measure.SEQ_ROWS))
                .column("idx_scan int8", row -> row.overIndexes(Measure.INDEX_SCANS, Long::sum))
                .column("last_idx_scan timestamptz", StatisticsViews::lastIndexScan)
                .column("idx_tup_fetch int8", row -> row.overIndexes(Measure.INDEX_ROWS, Long::sum))
                .column("n_tup_ins int8", ofTable(Measure.INSERTED))
                .column("n_tup_upd int8", ofTable(Measure.UPDATED))
                .column("n_tup_del int8", ofTable(Measure.DELETED))
                .nulls("n_tup_hot_upd int8, n_tup_newpage_upd int8")
                .column("n_live_tup int8", overShards(ShardMessages.ShardReport::rows))
                .column("n_dead_tup int8", overShards(ShardMessages.ShardReport::deadRows))
                .nulls("n_mod_since_analyze int8, n_ins_since_vacuum int8")
                .column("last_vacuum timestamptz", timeOfTable(Measure.LAST_VACUUM))
                .nulls("last_autovacuum timestamptz")
                .column("last_analyze timestamptz", timeOfTable(Measure.LAST_ANALYSIS))
                .nulls("last_autoanalyze timestamptz")
                .column("vacuum_count int8", ofTable(Measure.VACUUMS))
                .nulls("autovacuum_count int8")
                .column("analyze_count int8", ofTable(Measure.ANALYSES))
                .nulls(
                        "autoanalyze_count int8, total_vacuum_time float8, total_autovacuum_time float8, total_analyze_time float8, total_autoanalyze_time float8");
    }

    /// Only one copy of a reference table counts.
    private static Stream<TableRow> tableRows(SessionView view) {
        Usage.Report usage = view.statistics().usage();
        Map<Long, ShardMessages.ShardReport> shards = new HashMap<>();
        view.cluster().shards().forEach(report -> shards.putIfAbsent(report.shard(), report));
        Function<Table, List<ShardMessages.ShardReport>> reportsOf =
                table ->
                        Lists.map(
                                Lists.filter(table.shardIds(), shards::containsKey),
                                id -> requireNonNull(shards.get(id)));
        return CatalogObjects.of(view)
                .tables()
                .map(table -> new TableRow(table, usage, reportsOf.apply(table)));
    }

    private static Function<TableRow, @Nullable Object> ofTable(Measure measure) {
        return row -> row.usage().of(row.table().oid(), measure);
    }

    private static Function<TableRow, @Nullable Object> timeOfTable(Measure measure) {
        return row -> row.usage().timeOf(row.table().oid(), measure);
    }

    private static Function<TableRow, @Nullable Object> overShards(
            ToLongFunction<ShardMessages.ShardReport> count) {
        return row -> row.shards().stream().mapToLong(count).sum();
    }

    private static Optional<Long> lastIndexScan(TableRow row) {
        return Optional.ofNullable(row.overIndexes(Measure.LAST_INDEX_SCAN, Long::max))
                .filter(time -> time != 0);
    }

    private static SystemRelation<?> indexes(String name, long oid) {
        return SystemRelation.of(
                        name,
                        oid,
                        view -> used(view, CatalogObjects.of(view).stored(Index.class), Index::oid))
                .column("relid oid", row -> row.object().table())
                .column("indexrelid oid", Used::oid)
                .lookup(
                        "schemaname name",
                        (view, row) -> view.catalog().schemaOf(row.object()).name())
                .lookup(
                        "relname name",
                        (view, row) -> view.catalog().table(row.object().table()).name())
                .column("indexrelname name", row -> row.object().name())
                .column("idx_scan int8", row -> row.count(Measure.INDEX_SCANS))
                .column(
                        "last_idx_scan timestamptz",
                        row -> row.usage().timeOf(row.oid(), Measure.LAST_INDEX_SCAN))
                .column(
                        "idx_tup_read int8, idx_tup_fetch int8",
                        row -> row.count(Measure.INDEX_ROWS));
    }

    private static SystemRelation<?> databases() {
        return SystemRelation.of(
                        "pg_stat_database",
                        12_035,
                        view ->
                                used(
                                        view,
                                        view.catalog().all(Database.class).stream(),
                                        Database::oid))
                .column("datid oid", Used::oid)
                .column("datname name", row -> row.object().name())
                .lookup("numbackends int4", (view, row) -> sessionsIn(view, row.oid()))
                .column("xact_commit int8", row -> row.count(Measure.COMMITS))
                .column("xact_rollback int8", row -> row.count(Measure.ROLLBACKS))
                .nulls("blks_read int8, blks_hit int8")
                .column(
                        "tup_returned int8",
                        row -> row.count(Measure.SEQ_ROWS) + row.count(Measure.INDEX_ROWS))
                .column("tup_fetched int8", row -> row.count(Measure.INDEX_ROWS))
                .column("tup_inserted int8", row -> row.count(Measure.INSERTED))
                .column("tup_updated int8", row -> row.count(Measure.UPDATED))
                .column("tup_deleted int8", row -> row.count(Measure.DELETED))
                .nulls("conflicts int8, temp_files int8")
                .column("temp_bytes int8", row -> row.count(Measure.SPILLED_BYTES))
                .column("deadlocks int8", row -> row.count(Measure.DEADLOCKS))
                .nulls(
                        """
                        checksum_failures int8, checksum_last_failure timestamptz, blk_read_time float8,
                        blk_write_time float8, session_time float8, active_time float8,
                        idle_in_transaction_time float8""")
                .column("sessions int8", row -> row.count(Measure.SESSIONS))
                .nulls(
                        """
                        sessions_abandoned int8, sessions_fatal int8, sessions_killed int8,
                        parallel_workers_to_launch int8, parallel_workers_launched int8""")
                .column(
                        "stats_reset timestamptz",
                        row -> row.usage().timeOf(row.oid(), Measure.LAST_RESET));
    }

    private static int sessionsIn(SessionView view, long database) {
        return Lists.filter(view.activities(), session -> session.databaseOid() == database).size();
    }

    private static <T> Stream<Used<T>> used(
            SessionView view, Stream<T> objects, ToLongFunction<T> oid) {
        Usage.Report usage = view.statistics().usage();
        return objects.map(object -> new Used<>(object, oid.applyAsLong(object), usage));
    }

    private static SystemRelation<?> columns() {
        return SystemRelation.of(
                        "pg_stats",
                        12_106,
                        view ->
                                CatalogObjects.of(view)
                                        .tables()
                                        .flatMap(table -> columnRows(view, table)))
                .lookup(
                        "schemaname name",
                        (view, row) -> RelationCatalogs.schemaName(view, row.table()))
                .column("tablename name", row -> row.table().name())
                .column("attname name", row -> row.column().name())
                .column("inherited bool", row -> row.table().partitioning() != null)
                .column("null_frac float4", row -> (float) row.values().nullFraction())
                .column("avg_width int4", row -> Math.round(row.values().averageBytes()))
                .column("n_distinct float4", StatisticsViews::distinctValues)
                .nulls(
                        """
                        most_common_vals text[], most_common_freqs float4[], histogram_bounds text[],
                        correlation float4, most_common_elems text[], most_common_elem_freqs float4[],
                        elem_count_histogram float4[], range_length_histogram text[],
                        range_empty_frac float4, range_bounds_histogram text[]""");
    }

    private static Stream<ColumnRow> columnRows(SessionView view, Table table) {
        if (!view.rights().holds(table.oid(), Privilege.SELECT)
                || view.rights().isBoundByPolicies(table)) {
            return Stream.empty();
        }
        TableStatistics estimates = view.cluster().statistics().of(table);
        List<ColumnRow> rows = new ArrayList<>();
        for (Column column : table.columns()) {
            TableStatistics.ColumnStatistics values = estimates.columns().get(column.id());
            if (values != null && estimates.rows() > 0) {
                rows.add(new ColumnRow(table, column, estimates.rows(), values));
            }
        }
        return rows.stream();
    }

    /// A count, or the negative of a share of the rows.
    private static float distinctValues(ColumnRow row) {
        double count = Math.rint(row.values().distinctValues());
        return (float) (count > GROWING_SHARE * row.rows() ? -count / row.rows() : count);
    }
}
