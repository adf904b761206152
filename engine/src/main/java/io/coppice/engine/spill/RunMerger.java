package io.coppice.engine.spill;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Footprint;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/// Merges sorted files. Equal rows keep the order of the files.
final class RunMerger implements Iterator<Batch> {
    private final Queue<Cursor> cursors;
    private final BatchBuilder merged;
    private final int[] oneRow = new int[1];

    RunMerger(List<SqlType> types, List<SortKey> keys, List<SpillFile> runs) {
        Comparator<Cursor> byRow =
                (a, b) -> VectorOrder.compare(keys, a.batch, a.row, b.batch, b.row);
        cursors = new PriorityQueue<>(byRow.thenComparingInt(cursor -> cursor.run));
        IntStream.range(0, runs.size())
                .mapToObj(run -> new Cursor(run, runs.get(run).batches()))
                .filter(Cursor::advance)
                .forEach(cursors::add);
        merged = new BatchBuilder(types);
    }

    @Override
    public boolean hasNext() {
        return !cursors.isEmpty();
    }

    @Override
    public Batch next() {
        merged.clear();
        int size = Footprint.rowsPerBatch(cursors.element().batch);
        while (merged.size() < size && hasNext()) {
            Cursor first = cursors.remove();
            oneRow[0] = first.row;
            merged.append(first.batch, oneRow, 1);
            if (first.advance()) {
                cursors.add(first);
            }
        }
        return merged.build();
    }

    private static final class Cursor {
        final int run;
        final Iterator<Batch> batches;
        Batch batch = new Batch(0);
        int row;

        Cursor(int run, Iterator<Batch> batches) {
            this.run = run;
            this.batches = batches;
        }

        boolean advance() {
            if (++row >= batch.size() && batches.hasNext()) {
                batch = batches.next();
                row = 0;
            }
            return row < batch.size();
        }
    }
}
