package io.coppice.engine.vector;

import java.util.Iterator;

/// Takes rows. One thread calls it at a time, and the call may block to slow the producer.
@FunctionalInterface
public interface BatchSink {
    /// The batch is only lent: its arrays are reused after the call, so copy what you keep.
    ///
    /// @return false when no more rows are wanted
    boolean accept(Batch batch);

    /// @return false if no more batches are wanted
    default boolean acceptAll(Iterator<Batch> batches) {
        while (batches.hasNext()) {
            if (!accept(batches.next())) {
                return false;
            }
        }
        return true;
    }
}
