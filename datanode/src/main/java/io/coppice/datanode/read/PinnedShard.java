package io.coppice.datanode.read;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.shard.Definition;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.Visit;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/// A shard as a scan reads it.
public final class PinnedShard implements ShardView {
    private final Table table;

    private final Sight sight;
    private final List<SegmentView> segments = new ArrayList<>();

    public PinnedShard(Visit visit, TableRef planned, int shardIndex) {
        Definition definition = visit.definition(planned, false);
        Shard shard = definition.shardAt(shardIndex);
        this.table = definition.table();

        visit.awaitCommits(shard, _ -> true);
        sight = Sight.of(visit, shard);
        for (Sight.Layer layer : sight.layers()) {
            for (Run run : layer.rows().runs()) {
                if (run.oldestBirth() <= layer.stamp()) {
                    segments.add(new RunView(run, layer, () -> visit.requireSnapshot(shard)));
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
        for (Sight.Layer layer : sight.layers()) {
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
        sight.close();
    }
}
