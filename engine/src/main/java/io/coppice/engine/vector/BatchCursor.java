package io.coppice.engine.vector;

import java.util.Iterator;

/// Reads a stream of batches in pieces of the reader's choosing.
public final class BatchCursor {
    private final Iterator<Batch> batches;
    private final BatchBuffer buffer = new BatchBuffer();
    private Batch batch = new Batch(0);
    private int row;
    private int mostAtOnce;

    public BatchCursor(Iterator<Batch> batches) {
        this.batches = batches;
    }

    /// The most rows that [#take] can give now, which is zero only at the end.
    public int available() {
        while (row == batch.size() && batches.hasNext()) {
            batch = batches.next();
            row = 0;
            mostAtOnce = Footprint.rowsPerBatch(batch);
        }
        return Math.min(mostAtOnce, batch.size() - row);
    }

    /// The next rows, valid until the next call of either method.
    public Batch take(int count) {
        row += count;
        return row == count
                ? new Batch(count, batch.columns())
                : buffer.gather(batch, Rows.range(row - count, row), count);
    }
}
