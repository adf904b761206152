package io.coppice.coordinator.copy;

import io.coppice.engine.vector.BatchBuilder;

/// One format's way to turn input into rows.
sealed interface RowReader permits TextRows, BinaryRows {
    /// Appends the next row to `rows`, or returns false at the end of the input.
    boolean readInto(BatchBuilder rows);

    /// Where the reader is, for the report of an error: `line 3, column price: "abc"`.
    String place();

    long skippedRows();
}
