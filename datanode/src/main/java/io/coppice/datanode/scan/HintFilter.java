package io.coppice.datanode.scan;

import io.coppice.datanode.segment.ColumnReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.KeyFilter;
import io.coppice.engine.prune.TopKBoundary;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import java.util.function.BooleanSupplier;

/// Drops rows that an operator above would drop. It rests while it drops too few to pay.
final class HintFilter extends RowFilter {
    private static final double COST_PER_ROW = 3;
    private static final double USELESS_PASS_RATE = 0.8;
    private static final int CHUNKS_BETWEEN_TRIALS = 16;

    private final ColumnReader reader;
    private final Selector selector;
    private final BooleanSupplier ready;
    private int restingChunks;

    private HintFilter(StoredColumn column, Selector selector, BooleanSupplier ready) {
        super(COST_PER_ROW);
        this.selector = selector;
        this.ready = ready;
        reader = new ColumnReader(column);
    }

    static HintFilter ofJoin(StoredColumn column, KeyFilter filter) {
        return new HintFilter(
                column,
                (keys, out) ->
                        filter.select(((LongVector) keys.column(0)).values(), keys.size(), out),
                () -> true);
    }

    static HintFilter ofTopK(StoredColumn column, TopKBoundary boundary) {
        return new HintFilter(
                column,
                (keys, out) -> boundary.select(keys.column(0), keys.size(), out),
                () -> boundary.mark() != null);
    }

    @Override
    boolean appliesTo(Chunk chunk) {
        return ready.getAsBoolean() && restingChunks-- <= 0;
    }

    @Override
    int select(Chunk chunk, Selection candidates, int[] out) {
        Vector keys = reader.read(chunk.segment(), chunk.index(), candidates);
        int count = selectDecoded(selector, new Batch(candidates.count(), keys), candidates, out);
        restingChunks = count > candidates.count() * USELESS_PASS_RATE ? CHUNKS_BETWEEN_TRIALS : 0;
        return count;
    }
}
