package io.coppice.datanode.shard;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.DeleteBatch;
import io.coppice.datanode.rows.Deletes;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// All that a transaction did in one group, as it is logged.
@Stored(fields = "tables shards")
public record GroupChanges(List<ShardMessages.Redefinition> tables, List<OfShard> shards) {
    /// @param arrived whether the shard has come from another group, without its old versions
    /// @param columnIds those of `rows`, which has `ROW_ID` after them
    /// @param deleted the ids of committed rows that were deleted or replaced
    /// @param locks row ids for each strength, weakest first; only a prepare has them
    /// @param departures whether some of the deleted rows may live on in another shard
    @Stored(fields = "shard arrived nextRowId columnIds rows loads deleted locks departures")
    public record OfShard(
            long shard,
            boolean arrived,
            long nextRowId,
            List<Integer> columnIds,
            @Nullable Batch rows,
            List<Load> loads,
            byte[] deleted,
            List<byte[]> locks,
            boolean departures) {
        boolean isLocksOnly() {
            return rows == null && loads.isEmpty() && deleted.length == 0;
        }

        /// Deletions go first, since an updated row keeps its id.
        void applyTo(RowStore store, long timestamp, LongFunction<SegmentFile> files) {
            DeleteBatch deletes = new DeleteBatch(timestamp);
            RowIds.forEach(
                    deleted,
                    row -> deletes.add(requireNonNull(store.current().live(row), "a deleted row")));
            deletes.apply();
            addTo(store, timestamp, files);
        }

        void addTo(RowStore store, long stamp, LongFunction<SegmentFile> files) {
            for (Load load : loads) {
                Run run = new Run(files.apply(load.segment()), stamp, List.of());
                run.deletes().mark(Deletes.LONG_AGO, Deletes.unpack(load.dead()));
                store.add(run);
            }
            for (int row = 0; rows != null && row < rows.size(); row++) {
                store.current().buffer().append(BufferedRow.of(columnIds, rows, row, stamp));
            }
        }
    }

    /// A segment that the transaction wrote, and the positions of the rows that it deleted again.
    @Stored(fields = "segment dead")
    public record Load(long segment, byte[] dead) {}

    public boolean isEmpty() {
        return tables.isEmpty() && !Lists.any(shards, shard -> !shard.isLocksOnly());
    }

    public boolean addsRows() {
        return Lists.any(shards, shard -> shard.rows() != null || !shard.loads().isEmpty());
    }

    boolean brings(long shard) {
        return shards.stream().anyMatch(change -> change.shard() == shard && change.arrived());
    }

    public List<Long> segments() {
        List<Long> segments = new ArrayList<>();
        shards.forEach(shard -> shard.loads().forEach(load -> segments.add(load.segment())));
        return segments;
    }
}
