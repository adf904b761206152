package io.coppice.datanode.maintenance;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.RowBuffer;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.ShardIndexes;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.hash.ValueHash;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.apache.datasketches.hll.HllUnion;

/// Counts and measures committed rows, from the summaries and sketches that segments carry.
public final class StatisticsCollector {
    private final GroupState state;

    public StatisticsCollector(GroupState state) {
        this.state = state;
    }

    public ShardMessages.ShardList list(List<Long> tables) {
        List<ShardMessages.ShardReport> reports = new ArrayList<>();
        forEachShard(
                tables.isEmpty() ? List.copyOf(state.tables().all()) : definitions(tables),
                (shard, rows) -> reports.add(report(shard, rows)));
        return new ShardMessages.ShardList(reports);
    }

    private ShardMessages.ShardReport report(Shard shard, RowSet rows) {
        Table table = shard.layout().table();
        long buffered = liveIn(rows.buffer()).size();
        Map<Long, Long> indexBytes = new HashMap<>();
        if (!rows.runs().isEmpty()) {
            indexBytes.putAll(ShardIndexes.of(shard.key(), rows.runs().getFirst()).sizes());
        }
        rows.runs()
                .forEach(
                        run -> {
                            Map<Long, Long> sizes = run.file().projections().sizes();
                            sizes.forEach((oid, bytes) -> indexBytes.merge(oid, bytes, Long::sum));
                        });
        return new ShardMessages.ShardReport(
                table.oid(),
                shard.id(),
                state.group(),
                buffered + rows.runs().stream().mapToLong(Run::liveRows).sum(),
                rows.runs().stream()
                        .mapToLong(run -> run.segment().rowCount() - run.liveRows())
                        .sum(),
                buffered,
                rows.runs().stream()
                        .filter(run -> isSorted(run, table))
                        .mapToLong(Run::liveRows)
                        .sum(),
                rows.runs().size(),
                rows.buffer().estimatedBytes()
                        + rows.runs().stream().mapToLong(run -> run.segment().sizeBytes()).sum(),
                indexBytes);
    }

    private static boolean isSorted(Run run, Table table) {
        return !run.sortedBy().isEmpty() && run.sortedBy().equals(table.sortBy());
    }

    public ShardMessages.Measures measure(List<Long> tables, List<String> columnNames) {
        Map<String, ColumnCollector> gauges = new LinkedHashMap<>();
        LongAdder live = new LongAdder();
        forEachShard(
                definitions(tables),
                (shard, rows) -> {
                    if (rows.runs().isEmpty() && rows.buffer().size() == 0) {
                        return;
                    }
                    List<BufferedRow> buffered = liveIn(rows.buffer());
                    live.add(buffered.size() + rows.runs().stream().mapToLong(Run::liveRows).sum());
                    for (StoredColumn column : shard.layout().columns()) {
                        ColumnCollector gauge =
                                gauges.computeIfAbsent(
                                        column.name(), _ -> new ColumnCollector(column.type()));
                        gauge.add(BufferedRow.toBatch(buffered, List.of(column)));
                        rows.runs().forEach(run -> gauge.add(run.segment(), column));
                    }
                });
        return new ShardMessages.Measures(
                live.sum(),
                gauges.keySet().containsAll(columnNames)
                        ? columnNames.stream()
                                .map(name -> requireNonNull(gauges.get(name)).reading())
                                .toList()
                        : List.of());
    }

    private List<TableVersion> definitions(List<Long> tables) {
        return tables.stream().map(state.tables()::find).filter(Objects::nonNull).toList();
    }

    private static void forEachShard(List<TableVersion> tables, BiConsumer<Shard, RowSet> action) {
        for (TableVersion table : tables) {
            for (Shard shard : table.shards().values()) {
                try (RowSet rows = shard.rows().tryAcquire()) {
                    if (rows != null) {
                        action.accept(shard, rows);
                    }
                }
            }
        }
    }

    private static List<BufferedRow> liveIn(RowBuffer buffer) {
        return buffer.rows().stream().filter(row -> !row.isDead()).toList();
    }

    /// One column, over any number of shards.
    private static final class ColumnCollector {
        private static final int SAMPLE_ROWS = 64;

        private final SqlType type;
        private final HllUnion distinct = new HllUnion(Segment.SKETCH_SIZE_LOG2);
        private Summary summary = new Summary(0, 0, null, null, false);
        private long bytes;

        ColumnCollector(SqlType type) {
            this.type = type;
        }

        void add(Batch values) {
            long[] hashes = new long[values.size()];
            ValueHash.of(values.column(0), values.size(), hashes);
            Arrays.stream(hashes).filter(hash -> hash != 0).forEach(distinct::update);
            summary = summary.merge(type, Summary.of(values.column(0), values.size()));
            bytes += values.dataBytes();
        }

        void add(Segment segment, StoredColumn column) {
            SegmentColumn stored = segment.column(column.id());
            if (stored != null) {
                distinct.update(stored.distinctSketch());
            }
            summary = summary.merge(type, segment.summary(column));
            Batch sample =
                    new SegmentReader(List.of(column))
                            .read(
                                    segment,
                                    0,
                                    Selection.all(Math.min(SAMPLE_ROWS, segment.rowCount())));
            bytes += sample.dataBytes() * segment.rowCount() / sample.size();
        }

        /// The bounds of long strings are cut short, and so need not be text.
        ShardMessages.ColumnMeasure reading() {
            boolean bounded = summary.exact() || type.representation() != Representation.BYTES;
            return new ShardMessages.ColumnMeasure(
                    summary.rows(),
                    summary.nulls(),
                    new Expr.Constant(type, bounded ? summary.min() : null),
                    new Expr.Constant(type, bounded ? summary.max() : null),
                    bytes,
                    distinct.getResult().toCompactByteArray());
        }
    }
}
