package io.coppice.datanode.read;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.BufferView;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.rows.BufferChunk;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.prune.ColumnFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/// A shard as a scan reads it.
public final class PinnedShard implements ShardView {
    private final Table table;

    private final SnapshotView view;
    private final List<SegmentView> segments = new ArrayList<>();
    private final List<BufferView> buffered = new ArrayList<>();

    public PinnedShard(
            GroupAccess access,
            TableRef planned,
            int shardIndex,
            List<StoredColumn> columns,
            RowCondition condition,
            Predicate<ColumnFacts> mayMatch) {
        TableVersion definition = access.definition(planned, false);
        Shard shard = definition.shardAt(shardIndex);
        this.table = definition.table();
        if (access.recordsReads()) {
            access.noteRead(shard, ShardRead.ofScan(columns, condition));
        }

        access.awaitCommitsInSnapshot(shard, commit -> mayChangeResult(commit, columns, mayMatch));
        view = SnapshotView.of(access, shard, columns);
        for (SnapshotView.Layer layer : view.layers()) {
            for (Run run : layer.rows().runs()) {
                if (run.oldestBirth() <= layer.stamp() || layer.rechecked() != null) {
                    segments.add(
                            new RunView(
                                    run,
                                    layer,
                                    definition.layout(),
                                    () -> access.requireSnapshot(shard)));
                }
            }
            for (BufferChunk.Prefix chunk : layer.rows().buffer().chunks()) {
                buffered.add(new BufferChunkView(chunk, layer, definition.layout(), columns));
            }
        }
    }

    /// A commit that only adds rows which the scan would drop need not be waited for.
    private static boolean mayChangeResult(
            ShardWrites commit, List<StoredColumn> columns, Predicate<ColumnFacts> mayMatch) {
        try (RowSet added = commit.rows().tryAcquire()) {
            if (added == null || !commit.deleted().isEmpty() || !added.runs().isEmpty()) {
                return true;
            }
            return Lists.any(
                    added.buffer().chunks(),
                    chunk -> mayMatch.test(column -> chunk.summary(columns.get(column))));
        }
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public List<SegmentView> segments() {
        return segments;
    }

    @Override
    public List<BufferView> buffered() {
        return buffered;
    }

    @Override
    public void close() {
        view.close();
    }
}
