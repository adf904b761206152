package io.coppice.coordinator.session;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;

/// Counts the rows on their way to another sink.
final class CountingSink implements BatchSink {
    private final BatchSink next;
    private long rows;

    CountingSink(BatchSink next) {
        this.next = next;
    }

    @Override
    public boolean accept(Batch batch) {
        rows += batch.size();
        return next.accept(batch);
    }

    long rows() {
        return rows;
    }
}
