package io.coppice.datanode.read;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.access.BufferView;
import io.coppice.datanode.rows.BufferChunk;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.RowIds;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One chunk of a buffer as a statement sees it.
record BufferChunkView(
        BufferChunk.Prefix chunk, SnapshotView.Layer layer, List<StoredColumn> columns)
        implements BufferView {
    @Override
    public Summary summary(int column) {
        return chunk.summary(columns.get(column));
    }

    @Override
    public int rowCount() {
        return chunk.rows().size();
    }

    @Override
    public boolean whollyVisible() {
        return chunk.isWhollyVisibleAt(layer.stamp())
                && !mayHold(layer.replaced())
                && !mayHold(layer.rechecked());
    }

    private boolean mayHold(@Nullable RowIds rows) {
        if (rows == null) {
            return false;
        }
        Summary ids = chunk.summary(StoredColumn.ROW_ID);
        return rows.mayContainAt(
                layer.statement(),
                (Long) requireNonNull(ids.min()),
                (Long) requireNonNull(ids.max()));
    }

    @Override
    public Batch visibleRows() {
        if (whollyVisible()) {
            return chunk.read(columns);
        }
        List<BufferedRow> rows = chunk.rows();
        int[] visible = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < visible.length; row++) {
            visible[count] = row;
            count += layer.shows(rows.get(row)) ? 1 : 0;
        }
        return new BatchBuffer().keep(chunk.read(columns), visible, count);
    }
}
