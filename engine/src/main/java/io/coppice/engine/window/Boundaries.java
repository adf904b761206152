package io.coppice.engine.window;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the rows that differ from the one before in some keys, column by column.
final class Boundaries {
    private final List<SortKey> keys;
    private boolean[] changes = {};
    private @Nullable Batch lastRow;

    Boundaries(List<SortKey> keys) {
        this.keys = keys;
    }

    /// For each of the rows that follow those of the last call, valid until the next. The very first row is a change.
    @SuppressWarnings(
            "ShortCircuitBoolean") // Changes fall at random, so a branch would be mispredicted.
    boolean[] in(Batch batch) {
        int count = batch.size();
        boolean[] changed = changes.length >= count ? changes : new boolean[count];
        changes = changed;
        Arrays.fill(changed, 0, count, false);
        changed[0] = lastRow == null || VectorOrder.compare(keys, lastRow, 0, batch, 0) != 0;
        for (SortKey key : keys) {
            Vector column = batch.column(key.column());
            if (column instanceof LongVector longs
                    && longs.nulls() == null
                    && longs.type().representation() != Representation.FLOAT) {
                long[] values = longs.values();
                for (int row = 1; row < count; row++) {
                    changed[row] |= values[row] != values[row - 1];
                }
            } else {
                for (int row = 1; row < count; row++) {
                    changed[row] =
                            changed[row]
                                    || VectorOrder.compare(key, column, row - 1, column, row) != 0;
                }
            }
        }
        lastRow = new BatchBuffer().gather(batch, new int[] {count - 1}, 1).copy();
        return changed;
    }
}
