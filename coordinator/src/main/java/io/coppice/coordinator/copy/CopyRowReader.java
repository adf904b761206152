package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.vector.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One format's way to turn input into rows.
sealed interface CopyRowReader permits TextRows, BinaryRows {
    /// Takes the next piece of the input, and returns the work of making rows of it, which any thread
    /// may do. Null is the end. Faults in the input are thrown in their order.
    @Nullable Supplier<Batch> next();

    long skippedRows();

    /// Tells where an error lies: `COPY t, line 3, column price: "abc"`.
    static SqlError located(SqlError error, String table, long line, String detail) {
        return error.with(SqlError.Field.CONTEXT, "COPY " + table + ", line " + line + detail);
    }
}
