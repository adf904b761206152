package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;

/// Narrows batches to some rows, copying only the columns that one expression reads.
final class RowSubset {
    private final int[] columns;
    private final VectorBuffer[] buffers;

    RowSubset(Expr expression) {
        columns = expression.columns().stream().toArray();
        buffers = VectorBuffer.array(columns.length);
    }

    /// `rows` are rising. The other columns of the result must not be read.
    Batch of(Batch batch, int[] rows, int count) {
        if (count == batch.size()) {
            return batch;
        }
        Vector[] narrowed = batch.columns().clone();
        for (int i = 0; i < columns.length; i++) {
            narrowed[columns[i]] = buffers[i].gather(narrowed[columns[i]], rows, count);
        }
        return new Batch(count, narrowed);
    }
}
