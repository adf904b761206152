package io.coppice.engine.spill;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/// Sorts any number of rows: in memory while they fit, and else by merging sorted runs from disk.
public final class ExternalSorter implements AutoCloseable {
    /// The sorter's two orders and two arrays of words.
    private static final int SORTING_BYTES_PER_ROW = 24;

    private final Workspace workspace;
    private final Workspace.Reservation memory;
    private final List<SqlType> types;
    private final List<SortKey> keys;
    private final List<SpillFile> runs = new ArrayList<>();
    private BatchBuilder rows;

    public ExternalSorter(Workspace workspace, List<SqlType> types, List<SortKey> keys) {
        this.workspace = workspace;
        this.types = types;
        this.keys = keys;
        memory = workspace.reserve();
        rows = new BatchBuilder(types);
    }

    public synchronized void add(Batch batch) {
        rows.append(batch);
        if (!memory.tryHold(rows.retainedBytes() + (long) rows.size() * SORTING_BYTES_PER_ROW)) {
            spillRun();
        }
    }

    /// @return false if the sink wanted no more
    public synchronized boolean emit(BatchSink sink) {
        if (runs.isEmpty()) {
            return emitHeld(sink);
        }
        spillRun();
        return merge(sink);
    }

    public long spilledBytes() {
        return runs.stream().mapToLong(SpillFile::sizeBytes).sum();
    }

    @Override
    public void close() {
        memory.close();
        runs.forEach(SpillFile::close);
    }

    private boolean emitHeld(BatchSink sink) {
        Batch all = rows.build();
        return new BatchBuffer().emit(all, RowSorter.order(all, keys), all.size(), sink);
    }

    private void spillRun() {
        SpillFile run = workspace.newFile(types);
        runs.add(run);
        emitHeld(
                batch -> {
                    run.write(batch);
                    return true;
                });
        rows = new BatchBuilder(types);
        memory.close();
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

    private boolean merge(BatchSink sink) {
        Comparator<Cursor> byRow =
                (a, b) -> VectorOrder.compare(keys, a.batch, a.row, b.batch, b.row);
        Queue<Cursor> cursors = new PriorityQueue<>(byRow.thenComparingInt(cursor -> cursor.run));
        IntStream.range(0, runs.size())
                .mapToObj(run -> new Cursor(run, runs.get(run).batches()))
                .filter(Cursor::advance)
                .forEach(cursors::add);
        BatchBuilder merged = new BatchBuilder(types);
        int[] oneRow = new int[1];
        while (!cursors.isEmpty()) {
            Cursor first = cursors.remove();
            oneRow[0] = first.row;
            merged.append(first.batch, oneRow, 1);
            if (first.advance()) {
                cursors.add(first);
            }
            if (merged.size() == Batch.TARGET_ROWS || cursors.isEmpty()) {
                if (!sink.accept(merged.build())) {
                    return false;
                }
                merged.clear();
            }
        }
        return true;
    }
}
