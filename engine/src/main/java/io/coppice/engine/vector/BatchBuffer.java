package io.coppice.engine.vector;

import org.jspecify.annotations.Nullable;

/// Reusable arrays for one batch at a time. Each use overwrites the one before.
public final class BatchBuffer {
    private VectorBuffer[] buffers = {};

    /// The chosen rows of `source`, in that order.
    public Batch gather(Batch source, int[] rows, int count) {
        int width = source.columns().length;
        if (buffers.length < width) {
            buffers = VectorBuffer.array(width);
        }
        Vector[] columns = new Vector[width];
        for (int column = 0; column < width; column++) {
            columns[column] = buffers[column].gather(source.column(column), rows, count);
        }
        return new Batch(count, columns);
    }

    /// As [#gather], for rising row numbers: when all rows are chosen nothing is copied.
    public Batch keep(Batch source, int[] rows, int count) {
        return count == source.size() ? source : gather(source, rows, count);
    }

    /// Passes `source` on in batches of the target size, in `order` if there is one.
    ///
    /// @return false if the sink wanted no more
    public boolean emit(Batch source, int @Nullable [] order, int count, BatchSink sink) {
        if (order == null && count <= Batch.TARGET_ROWS) {
            return count == 0 || sink.accept(new Batch(count, source.columns()));
        }
        int[] rows = new int[Math.min(count, Batch.TARGET_ROWS)];
        for (int from = 0; from < count; from += rows.length) {
            int size = Math.min(rows.length, count - from);
            for (int i = 0; i < size; i++) {
                rows[i] = order == null ? from + i : order[from + i];
            }
            if (!sink.accept(gather(source, rows, size))) {
                return false;
            }
        }
        return true;
    }
}
