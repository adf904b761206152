package io.coppice.engine.expr;

import io.coppice.engine.vector.Batch;

/// A compiled condition. It belongs to one thread.
@FunctionalInterface
public interface Selector {
    /// Writes the rows for which the condition is true, rising, into `out`, and counts them.
    ///
    /// @param out has room for all the batch's rows
    int select(Batch batch, int[] out);
}
