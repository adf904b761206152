package io.coppice.coordinator.session;

import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows that are added one at a time, and read once all are there.
final class RowSpool implements AutoCloseable {
    private final ResultSpool pages;
    private @Nullable BatchBuilder page;
    private List<SqlType> pageTypes = List.of();

    RowSpool(SpillFolder folder) {
        pages = new ResultSpool(folder);
    }

    synchronized void add(List<SqlType> types, @Nullable Object[] row) {
        if (page == null || !types.equals(pageTypes) || page.size() == Batch.TARGET_ROWS) {
            turnPage();
            page = new BatchBuilder(types);
            pageTypes = types;
        }
        page.appendRow(row);
    }

    private void turnPage() {
        if (page != null) {
            pages.append(page.build());
            page = null;
        }
    }

    synchronized long size() {
        turnPage();
        return pages.size();
    }

    /// Several threads may read at once, and none waits for the sink of another.
    void read(long from, long to, BatchSink sink) {
        for (long next = from; next < to; next += Batch.TARGET_ROWS) {
            for (Batch rows : load(next, Math.min(to, next + Batch.TARGET_ROWS))) {
                if (!sink.accept(rows)) {
                    return;
                }
            }
        }
    }

    private synchronized List<Batch> load(long from, long to) {
        List<Batch> loaded = new ArrayList<>();
        pages.read(from, to, loaded::add);
        return loaded;
    }

    @Override
    public void close() {
        pages.close();
    }
}
