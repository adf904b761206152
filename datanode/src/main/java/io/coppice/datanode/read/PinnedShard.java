package io.coppice.datanode.read;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/// A shard as a scan reads it.
public final class PinnedShard implements ShardView {
    private final Table table;

    private final SnapshotView view;
    private final List<SegmentView> segments = new ArrayList<>();

    public PinnedShard(
            GroupAccess access, TableRef planned, int shardIndex, List<StoredColumn> columns) {
        TableVersion definition = access.definition(planned, false);
        Shard shard = definition.shardAt(shardIndex);
        this.table = definition.table();

        access.awaitCommits(shard, _ -> true);
        view = SnapshotView.of(access, shard, columns);
        for (SnapshotView.Layer layer : view.layers()) {
            for (Run run : layer.rows().runs()) {
                if (run.oldestBirth() <= layer.stamp() || layer.rechecked() != null) {
                    segments.add(new RunView(run, layer, () -> access.requireSnapshot(shard)));
                }
            }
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
    public Batch buffered(List<StoredColumn> columns) {
        List<BufferedRow> visible = new ArrayList<>();
        for (SnapshotView.Layer layer : view.layers()) {
            for (BufferedRow row : layer.rows().buffer().rows()) {
                if (layer.shows(row)) {
                    visible.add(row);
                }
            }
        }
        return BufferedRow.toBatch(visible, columns);
    }

    @Override
    public void close() {
        view.close();
    }
}
