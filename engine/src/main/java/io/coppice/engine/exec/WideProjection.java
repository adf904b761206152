package io.coppice.engine.exec;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Footprint;
import io.coppice.engine.vector.Rows;
import java.util.function.UnaryOperator;

/// A projection whose values may be far larger than its input's. It starts on a few rows, and then
/// takes as many at a time as make a batch of the target size.
final class WideProjection implements BatchSink {
    private static final int FIRST_ROWS = 32;

    private final UnaryOperator<Batch> projection;
    private final BatchSink sink;
    private final BatchBuffer buffer = new BatchBuffer();
    private int rowsAtOnce = FIRST_ROWS;

    WideProjection(UnaryOperator<Batch> projection, BatchSink sink) {
        this.projection = projection;
        this.sink = sink;
    }

    static boolean mayWiden(Expr expression) {
        Representation held = expression.type().representation();
        return !(expression instanceof Expr.Column)
                && (held == Representation.BYTES || held == Representation.OBJECT);
    }

    @Override
    public boolean accept(Batch batch) {
        for (int from = 0; from < batch.size(); ) {
            int left = batch.size() - from;
            int count = rowsAtOnce == Batch.TARGET_ROWS ? left : Math.min(left, rowsAtOnce);
            Batch projected =
                    projection.apply(
                            from == 0
                                    ? new Batch(count, batch.columns())
                                    : buffer.gather(batch, Rows.range(from, from + count), count));
            rowsAtOnce = Footprint.rowsPerBatch(projected);
            if (!sink.accept(projected)) {
                return false;
            }
            from += count;
        }
        return true;
    }
}
