package io.coppice.coordinator.cluster;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.SqlType;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;

/// Estimates, fetched from the shards when they are first needed, and again once a table has grown or
/// shrunk by a fifth. Segments carry their own summaries, so fetching reads next to no rows.
public final class StatisticsCache implements Statistics {
    private static final int SIGNIFICANT_SHARE = 5;

    /// Another coordinator may have written to a table, so each is counted again this often.
    private static final Duration RECOUNT = Duration.ofSeconds(10);

    /// A larger table takes longer to change by a share, so the background counts it less often.
    private static final long NANOS_PER_ROW = 50_000;

    private record CachedStatistics(Table table, TableStatistics estimates, long countedNanos) {}

    private final ClusterClient client;
    private final Supplier<Catalog> catalog;
    private final Map<Long, CachedStatistics> known = new ConcurrentHashMap<>();
    private final Set<Long> written = ConcurrentHashMap.newKeySet();
    private final AtomicLong epoch = new AtomicLong();

    StatisticsCache(ClusterClient client, Supplier<Catalog> catalog) {
        this.client = client;
        this.catalog = catalog;
    }

    @Override
    public TableStatistics of(Table table) {
        if (written.remove(table.oid())) {
            review(table.oid());
        }
        CachedStatistics found = known.get(table.oid());
        if (found == null
                || found.table().version() != table.version()
                || !found.table().columns().equals(table.columns())) {
            found = new CachedStatistics(table, fetch(table), System.nanoTime());
            known.put(table.oid(), found);
        }
        return found.estimates();
    }

    @Override
    public long epoch() {
        return epoch.get();
    }

    /// Says that a commit has changed a table's rows.
    public void noteWritten(long table) {
        if (known.containsKey(table)) {
            written.add(table);
        }
    }

    /// ANALYZE.
    public void forget(long table) {
        known.remove(table);
        epoch.incrementAndGet();
    }

    void reviewWritten() {
        known.keySet().removeIf(table -> catalog.get().find(table).isEmpty());
        written.retainAll(known.keySet());
        known.forEach(
                (table, entry) -> {
                    long ageNanos = System.nanoTime() - entry.countedNanos();
                    if (ageNanos > RECOUNT.toNanos()
                            || (ageNanos / NANOS_PER_ROW > entry.estimates().rows()
                                    && written.remove(table))) {
                        review(table);
                    }
                });
    }

    private void review(long oid) {
        CachedStatistics entry = known.get(oid);
        if (entry == null) {
            return;
        }
        List<Long> tables = withPartitions(entry.table());
        long rows =
                groupsToAsk(entry.table()).stream()
                        .flatMap(group -> shardsIn(group, tables))
                        .mapToLong(ShardMessages.ShardReport::rows)
                        .sum();
        if (Math.abs(rows - entry.estimates().rows()) * SIGNIFICANT_SHARE
                > entry.estimates().rows()) {
            forget(oid);
        } else {
            known.replace(
                    oid,
                    entry,
                    new CachedStatistics(entry.table(), entry.estimates(), System.nanoTime()));
        }
    }

    private Stream<ShardMessages.ShardReport> shardsIn(int group, List<Long> tables) {
        return client
                .callAgainIfLost(group, new ShardMessages.ListShards(group, tables))
                .shards()
                .stream();
    }

    private List<Long> withPartitions(Table table) {
        Catalog committed = catalog.get();
        return committed.find(table.oid()).orElse(null) instanceof Table found
                ? committed.withPartitions(found).stream().map(Table::oid).toList()
                : List.of(table.oid());
    }

    private static List<Integer> groupsToAsk(Table table) {
        return table.distribution().groups().stream()
                .limit(table.distribution().shardCount())
                .distinct()
                .toList();
    }

    private TableStatistics fetch(Table table) {
        List<String> names = table.columns().stream().map(Column::name).toList();
        List<ShardMessages.Measures> answers =
                groupsToAsk(table).stream().map(group -> measureIn(group, table, names)).toList();
        long rows = answers.stream().mapToLong(ShardMessages.Measures::rows).sum();
        Map<Integer, TableStatistics.ColumnStatistics> columns = new HashMap<>();
        for (Column column : table.columns()) {
            List<ShardMessages.ColumnMeasure> measures =
                    answers.stream()
                            .filter(answer -> !answer.columns().isEmpty())
                            .map(answer -> answer.columns().get(table.positionOf(column.id())))
                            .filter(measure -> describesValuesOf(measure, column))
                            .toList();
            if (!measures.isEmpty()) {
                columns.put(column.id(), combine(column.type(), rows, measures));
            }
        }
        return new TableStatistics(rows, columns);
    }

    private ShardMessages.Measures measureIn(int group, Table table, List<String> names) {
        return client.callAgainIfLost(
                group, new ShardMessages.Measure(group, withPartitions(table), names));
    }

    private static boolean describesValuesOf(ShardMessages.ColumnMeasure measure, Column column) {
        return measure.stored() > 0 && measure.min().type().equals(column.type());
    }

    private static TableStatistics.ColumnStatistics combine(
            SqlType type, long rows, List<ShardMessages.ColumnMeasure> measures) {
        List<HllSketch> sketches =
                measures.stream()
                        .map(measure -> HllSketch.heapify(measure.distinctSketch()))
                        .toList();
        HllUnion distinct = new HllUnion(sketches.getFirst().getLgConfigK());
        sketches.forEach(distinct::update);
        Summary all =
                measures.stream()
                        .map(StatisticsCache::summaryOf)
                        .reduce((one, other) -> one.merge(type, other))
                        .orElseThrow();
        return new TableStatistics.ColumnStatistics(
                Math.min(distinct.getEstimate(), (double) rows),
                (double) all.nulls() / all.rows(),
                all.min(),
                all.max(),
                (double) measures.stream().mapToLong(ShardMessages.ColumnMeasure::bytes).sum()
                        / all.rows());
    }

    private static Summary summaryOf(ShardMessages.ColumnMeasure measure) {
        return new Summary(
                measure.stored(),
                measure.nulls(),
                measure.min().value(),
                measure.max().value(),
                false);
    }
}
