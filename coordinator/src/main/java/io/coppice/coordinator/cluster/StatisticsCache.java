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

/// Estimates, fetched from the shards when they are first needed, and again once a fifth of a table has changed.
/// Segments carry their own summaries, so fetching reads next to no rows.
///
/// Changes are noticed in the background. A statement waits for new estimates only after a bulk write,
/// which it tells from the rows that [Usage] counts anyway.
public final class StatisticsCache implements Statistics {
    private static final int SIGNIFICANT_SHARE = 5;

    /// Another coordinator may have written to a table, so each is counted again this often.
    private static final Duration RECOUNT = Duration.ofSeconds(10);

    /// A larger table takes longer to change by a share, so the background counts it less often.
    private static final long NANOS_PER_ROW = 50_000;

    /// So it does one with many partitions, since each is counted.
    private static final long NANOS_PER_PARTITION = 10_000_000;

    /// So many rows are a large share of a small table, but no bulk write, and no reason to measure after updates.
    private static final long FEW_ROWS = 100;

    private static final long BULK_UPDATES = 10_000;

    /// What this coordinator's statements have done to a table's rows.
    private record Writes(long growth, long updates) {}

    /// @param writes the growth as of the last count, and the updates as of the estimates
    /// @param deadRows likewise, or as of the first count after them; -1 until then
    private record CachedStatistics(
            Table table,
            TableStatistics estimates,
            Writes writes,
            long deadRows,
            long countedNanos) {
        boolean isSignificant(long rows) {
            return Math.abs(rows) * SIGNIFICANT_SHARE > estimates.rows();
        }
    }

    private final ClusterClient client;
    private final Supplier<Catalog> catalog;
    private final Usage usage;
    private final Map<Long, CachedStatistics> known = new ConcurrentHashMap<>();
    private final Set<Long> written = ConcurrentHashMap.newKeySet();
    private final AtomicLong epoch = new AtomicLong();

    StatisticsCache(ClusterClient client, Supplier<Catalog> catalog, Usage usage) {
        this.client = client;
        this.catalog = catalog;
        this.usage = usage;
    }

    @Override
    public TableStatistics of(Table table) {
        CachedStatistics found = known.get(table.oid());
        if (found == null
                || found.table().version() != table.version()
                || !found.table().columns().equals(table.columns())) {
            found = measure(table);
            known.put(table.oid(), found);
        } else if (written.contains(table.oid())
                && wasWrittenInBulk(found)
                && written.remove(table.oid())) {
            found = refresh(found);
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
        for (CachedStatistics entry : known.values()) {
            long oid = entry.table().oid();
            long ageNanos = System.nanoTime() - entry.countedNanos();
            if (ageNanos > RECOUNT.toNanos()
                    || (written.contains(oid)
                            && (ageNanos > restNanos(entry) || wasWrittenInBulk(entry)))) {
                review(entry);
                written.remove(
                        oid); // Only now, or a statement could take the old estimates for current.
            }
        }
    }

    private static long restNanos(CachedStatistics entry) {
        return entry.estimates().rows() * NANOS_PER_ROW
                + entry.table().partitionIds().size() * NANOS_PER_PARTITION;
    }

    private Writes writesTo(Table table) {
        long growth =
                usage.of(table.oid(), Usage.Measure.INSERTED)
                        - usage.of(table.oid(), Usage.Measure.DELETED);
        return new Writes(growth, usage.of(table.oid(), Usage.Measure.UPDATED));
    }

    /// The planner takes an empty table for one that is about to be filled, so its first rows count too.
    private boolean wasWrittenInBulk(CachedStatistics entry) {
        Writes now = writesTo(entry.table());
        long growth = Math.abs(now.growth() - entry.writes().growth());
        long updates = now.updates() - entry.writes().updates();
        return (entry.estimates().rows() == 0 && now.growth() > 0)
                || (entry.isSignificant(growth) && growth > FEW_ROWS)
                || (entry.isSignificant(updates) && updates >= BULK_UPDATES);
    }

    /// Dead rows tell of the updates that other coordinators have made.
    private void review(CachedStatistics entry) {
        Writes writes = writesTo(entry.table());
        List<Long> tables = withPartitions(entry.table());
        List<ShardMessages.ShardReport> shards =
                groupsToAsk(entry.table()).stream()
                        .flatMap(group -> shardsIn(group, tables))
                        .toList();
        long rows = shards.stream().mapToLong(ShardMessages.ShardReport::rows).sum();
        long dead = shards.stream().mapToLong(ShardMessages.ShardReport::deadRows).sum();
        long deadBefore = entry.deadRows() < 0 ? dead : entry.deadRows();
        long updates = writes.updates() - entry.writes().updates();
        long replaced = Math.max(updates, Math.abs(dead - deadBefore));
        if (entry.isSignificant(rows - entry.estimates().rows())
                || (replaced > FEW_ROWS && entry.isSignificant(replaced))) {
            refresh(entry);
        } else {
            known.replace(
                    entry.table().oid(),
                    entry,
                    new CachedStatistics(
                            entry.table(),
                            entry.estimates(),
                            new Writes(writes.growth(), entry.writes().updates()),
                            deadBefore,
                            System.nanoTime()));
        }
    }

    /// Keeps the old estimates, and so the plans that rest on them, if the new ones say much the same.
    private CachedStatistics refresh(CachedStatistics old) {
        CachedStatistics fresh = measure(old.table());
        boolean same = fresh.estimates().resembles(old.estimates(), 1.0 / SIGNIFICANT_SHARE);
        CachedStatistics kept =
                same
                        ? new CachedStatistics(
                                old.table(),
                                old.estimates(),
                                fresh.writes(),
                                fresh.deadRows(),
                                fresh.countedNanos())
                        : fresh;
        known.computeIfPresent(
                old.table().oid(),
                (_, now) ->
                        now.table().version() == old.table().version()
                                        && now.estimates().equals(old.estimates())
                                ? kept
                                : now);
        if (!same) {
            epoch.incrementAndGet();
        }
        return kept;
    }

    private CachedStatistics measure(Table table) {
        Writes writes = writesTo(table);
        return new CachedStatistics(table, fetch(table), writes, -1, System.nanoTime());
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
