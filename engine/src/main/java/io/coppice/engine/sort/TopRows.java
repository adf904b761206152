package io.coppice.engine.sort;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The first rows of a stream in some order, kept without holding the rest.
public final class TopRows {
    private static final int MIN_SLACK_ROWS = 256;

    private final List<SqlType> types;
    private final List<SortKey> keys;
    private final int limit;
    private BatchBuilder rows;

    /// The rows as of the last pruning; a row must sort before their last to be of use.
    private @Nullable Batch best;

    private int[] candidates = {};

    public TopRows(List<SqlType> types, List<SortKey> keys, int limit) {
        this.types = types;
        this.keys = keys;
        this.limit = limit;
        rows = new BatchBuilder(types);
    }

    /// @return the last row still wanted, alone in a batch, if these rows changed it
    public @Nullable Batch add(Batch batch) {
        candidates = Rows.room(candidates, batch.size());
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            candidates[count] = row;
            count +=
                    best == null || VectorOrder.compare(keys, batch, row, best, limit - 1) < 0
                            ? 1
                            : 0;
        }
        rows.append(batch, candidates, count);
        boolean pruneNow =
                (limit <= MIN_SLACK_ROWS || best == null)
                        ? count > 0 && rows.size() >= limit
                        : rows.size() >= 2L * limit;
        if (!pruneNow) {
            return null;
        }
        best = sorted();
        return new BatchBuffer().gather(best, new int[] {limit - 1}, 1);
    }

    /// The rows wanted so far, in order.
    public Batch sorted() {
        Batch all = rows.build();
        rows = new BatchBuilder(types);
        rows.append(all, RowSorter.order(all, keys), Math.min(limit, all.size()));
        return rows.build();
    }
}
