package io.coppice.coordinator.copy;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns the input of COPY FROM into batches. Its errors name the line and the column.
public final class CopyReader {
    private static final int BATCH_ROWS = 4 * Batch.TARGET_ROWS;

    /// Ends a batch of wide rows early.
    private static final int BATCH_INPUT_BYTES = 4 << 20;

    private final String table;
    private final List<SqlType> types;
    private final RowReader reader;
    private long receivedBytes;

    /// Checks the options against the columns, and reads nothing yet.
    public CopyReader(
            String table,
            List<Column> columns,
            CopyOptions options,
            ValueText valueText,
            CopySource source) {
        this.table = table;
        types = columns.stream().map(Column::type).toList();
        InputBuffer input = new InputBuffer(() -> counted(source.next()));
        reader =
                options.isBinary()
                        ? new BinaryRows(input, columns)
                        : new TextRows(input, options, columns, valueText);
    }

    /// Passes every row to `sink`.
    public void read(BatchSink sink) {
        BatchBuilder rows = new BatchBuilder(types);
        boolean more = true;
        while (more) {
            more = fill(rows);
            if (rows.size() > 0) {
                sink.accept(rows.build());
            }
            rows.clear();
        }
    }

    /// The rows that ON_ERROR left out.
    public long skippedRows() {
        return reader.skippedRows();
    }

    private boolean fill(BatchBuilder rows) {
        long limit = receivedBytes + BATCH_INPUT_BYTES;
        try {
            while (rows.size() < BATCH_ROWS && receivedBytes < limit) {
                if (!reader.readInto(rows)) {
                    return false;
                }
            }
            return true;
        } catch (SqlError e) {
            throw e.with(SqlError.Field.CONTEXT, "COPY " + table + ", " + reader.place());
        }
    }

    private byte @Nullable [] counted(byte @Nullable [] piece) {
        receivedBytes += piece == null ? 0 : piece.length;
        return piece;
    }
}
