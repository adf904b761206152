package io.coppice.engine.spill;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/// Sorts any number of rows: in memory while they fit, and else by merging sorted runs from disk.
public final class ExternalSorter implements AutoCloseable {
    /// The sorter's two orders and two arrays of words.
    private static final int SORTING_BYTES_PER_ROW = 24;

    private final Workspace workspace;
    private final Workspace.Reservation memory;
    private final List<SqlType> types;
    private final List<SortKey> keys;
    private final List<SpillFile> runs = new ArrayList<>();
    private final Consumer<Runnable> onEachThread;
    private BatchBuilder rows;

    public ExternalSorter(Workspace workspace, List<SqlType> types, List<SortKey> keys) {
        this(workspace, types, keys, Runnable::run);
    }

    /// @param onEachThread as for [RowSorter]
    public ExternalSorter(
            Workspace workspace,
            List<SqlType> types,
            List<SortKey> keys,
            Consumer<Runnable> onEachThread) {
        this.onEachThread = onEachThread;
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

    /// The rows in order, once all are added. A batch is valid until the next is asked for.
    public synchronized Iterator<Batch> sorted() {
        if (runs.isEmpty()) {
            return sortHeld();
        }
        spillRun();
        return new RunMerger(types, keys, runs);
    }

    public long spilledBytes() {
        return runs.stream().mapToLong(SpillFile::sizeBytes).sum();
    }

    @Override
    public void close() {
        memory.close();
        runs.forEach(SpillFile::close);
    }

    private Iterator<Batch> sortHeld() {
        Batch all = rows.build();
        return new BatchBuffer().pieces(all, RowSorter.order(all, keys, onEachThread), all.size());
    }

    private void spillRun() {
        SpillFile run = workspace.newFile(types);
        runs.add(run);
        sortHeld().forEachRemaining(run::write);
        rows = new BatchBuilder(types);
        memory.close();
    }
}
