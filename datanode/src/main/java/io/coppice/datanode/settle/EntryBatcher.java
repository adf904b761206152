package io.coppice.datanode.settle;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.KeyTable;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Sorts entries by the shards of their key table, and hands them on in batches that make good segments there.
final class EntryBatcher {
    private static final int MAX_SHARD_ROWS = 8 * Segment.CHUNK_ROWS;
    private static final long MAX_BYTES = 16 << 20;
    private static final int ROWS_BETWEEN_WEIGHINGS = 1024;

    private final KeyTable keyTable;
    private final BiConsumer<Integer, Batch> output;
    private final Map<Integer, BatchBuilder> byShard = new TreeMap<>();
    private long added;

    /// @param output takes a shard index and some of its entries
    EntryBatcher(KeyTable keyTable, BiConsumer<Integer, Batch> output) {
        this.keyTable = keyTable;
        this.output = output;
    }

    void add(@Nullable Object[] entry) {
        BatchBuilder rows = byShard.computeIfAbsent(keyTable.shardOf(entry), _ -> newBuilder());
        rows.appendRow(entry);
        if (rows.size() >= MAX_SHARD_ROWS
                || (++added % ROWS_BETWEEN_WEIGHINGS == 0 && heldBytes() >= MAX_BYTES)) {
            flush();
        }
    }

    void flush() {
        byShard.forEach((shard, rows) -> output.accept(shard, rows.build()));
        byShard.clear();
    }

    private BatchBuilder newBuilder() {
        return new BatchBuilder(Lists.map(keyTable.table().columns(), Column::type));
    }

    private long heldBytes() {
        return byShard.values().stream().mapToLong(BatchBuilder::retainedBytes).sum();
    }
}
