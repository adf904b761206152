package io.coppice.datanode.read;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.access.BufferView;
import io.coppice.datanode.rows.BufferChunk;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One chunk of a buffer as a statement sees it.
record BufferChunkView(
        BufferChunk.Prefix chunk,
        SnapshotView.Layer layer,
        TableLayout layout,
        List<StoredColumn> columns)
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
    public RoaringBitmap rowsWith(TokenQuery.Has token) {
        return chunk.rowsWith(layout.index(token.index()), token.prefix());
    }

    @Override
    public Batch visibleRows(@Nullable RoaringBitmap candidates) {
        if (candidates == null && whollyVisible()) {
            return chunk.read(columns);
        }
        List<BufferedRow> rows = chunk.rows();
        int[] visible = candidates == null ? Rows.range(0, rows.size()) : candidates.toArray();
        int count = 0;
        for (int row : visible) {
            visible[count] = row;
            count += layer.shows(rows.get(row)) ? 1 : 0;
        }
        return new BatchBuffer().keep(chunk.read(columns), visible, count);
    }
}
