package io.coppice.engine.vector;

import java.util.Arrays;
import java.util.Iterator;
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

    /// The first `count` rows of `source`, or of `order` if there is one, in batches of the target size.
    public Iterator<Batch> pieces(Batch source, int @Nullable [] order, int count) {
        int most = Footprint.rowsPerBatch(source);
        return new Iterator<>() {
            private int done;

            @Override
            public boolean hasNext() {
                return done < count;
            }

            @Override
            public Batch next() {
                int from = done;
                done = Math.min(count, from + most);
                if (order != null) {
                    return gather(source, Arrays.copyOfRange(order, from, done), done - from);
                }
                return from == 0
                        ? new Batch(done, source.columns())
                        : gather(source, Rows.range(from, done), done - from);
            }
        };
    }

    /// Passes on the [#pieces].
    ///
    /// @return false if the sink wanted no more
    public boolean emit(Batch source, int @Nullable [] order, int count, BatchSink sink) {
        return sink.acceptAll(pieces(source, order, count));
    }
}
