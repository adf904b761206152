package io.coppice.coordinator.copy;

import io.coppice.catalog.model.Column;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Reads rows in the binary format.
///
///     file = signature flags:i32 extension-length:i32 extension row* -1:i16
///     row  = field-count:i16 (length:i32 bytes)*
final class BinaryRows implements CopyRowReader {
    static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);

    private static final int PIECE_BYTES = 1 << 20;

    private final String table;
    private final InputBuffer input;
    private final List<Column> columns;
    private long row;
    private boolean ended;
    private @Nullable Column current;

    BinaryRows(String table, InputBuffer input, List<Column> columns) {
        this.table = table;
        this.input = input;
        this.columns = columns;
    }

    @Override
    public @Nullable Supplier<Batch> next() {
        if (ended) {
            return null;
        }
        BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList());
        try {
            while (!ended
                    && rows.size() < 2 * Batch.TARGET_ROWS
                    && rows.retainedBytes() < PIECE_BYTES) {
                ended = !readInto(rows);
            }
        } catch (SqlError e) {
            throw CopyRowReader.located(
                    e, table, row, current == null ? "" : ", column " + current.name());
        }
        return rows::build;
    }

    private boolean readInto(BatchBuilder rows) {
        if (row++ == 0) {
            readHeader();
        }
        int count = input.has(1) ? take(Short.BYTES).getShort() : -1;
        if (count == -1) {
            if (input.has(1)) {
                throw badFormat("received copy data after EOF marker");
            }
            return false;
        }
        if (count != columns.size()) {
            throw badFormat("row field count is " + count + ", expected " + columns.size());
        }
        for (int i = 0; i < count; i++) {
            current = columns.get(i);
            SqlType type = current.type();
            int length = take(Integer.BYTES).getInt();
            rows.column(i)
                    .append(length == -1 ? null : type.fit(type.decode(take(length).array())));
        }
        current = null;
        rows.endRow();
        return true;
    }

    @Override
    public long skippedRows() {
        return 0;
    }

    private void readHeader() {
        if (!input.skip(SIGNATURE)) {
            throw badFormat("COPY file signature not recognized");
        }
        if (take(Integer.BYTES).getInt() >>> Short.SIZE != 0) {
            throw badFormat("unrecognized critical flags in COPY file header");
        }
        take(take(Integer.BYTES).getInt());
    }

    private ByteBuffer take(int length) {
        if (length < 0 || !input.has(length)) {
            throw badFormat(length < 0 ? "invalid field size" : "unexpected EOF in COPY data");
        }
        return ByteBuffer.wrap(input.take(length).toArray());
    }

    private static SqlError badFormat(String message) {
        return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%s", message);
    }
}
