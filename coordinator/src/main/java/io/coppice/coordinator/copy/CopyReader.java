package io.coppice.coordinator.copy;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.builtin.DomainConstraints;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/// Turns the input of COPY FROM into batches, several pieces at a time. Its errors name the line
/// and the column.
public final class CopyReader {
    private static final int PIECES_AT_ONCE =
            Math.min(8, Runtime.getRuntime().availableProcessors() + 1);

    private final CopyRowReader reader;
    private final int piecesAtOnce;

    /// Checks the options against the columns, and reads nothing yet.
    public CopyReader(
            String table,
            List<Column> columns,
            CopyOptions options,
            ValueText valueText,
            DomainConstraints domains,
            CopySource source) {
        InputBuffer input = new InputBuffer(source);
        reader =
                options.isBinary()
                        ? new BinaryRows(table, input, columns)
                        : new TextRows(table, input, options, columns, valueText, domains);
        // Rejected rows are counted in their order, and binary rows need no more work.
        piecesAtOnce = options.rejectLimit() != 0 || options.isBinary() ? 1 : PIECES_AT_ONCE;
    }

    /// Passes every row to `sink`, in order.
    public void read(BatchSink sink) {
        ArrayDeque<CompletableFuture<Batch>> pieces = new ArrayDeque<>();
        for (Supplier<Batch> piece = reader.next(); piece != null; piece = reader.next()) {
            pieces.add(CompletableFuture.supplyAsync(piece, Thread::startVirtualThread));
            if (pieces.size() == piecesAtOnce) {
                pass(pieces.remove(), sink);
            }
        }
        pieces.forEach(piece -> pass(piece, sink));
    }

    /// The rows that ON_ERROR left out.
    public long skippedRows() {
        return reader.skippedRows();
    }

    private static void pass(CompletableFuture<Batch> piece, BatchSink sink) {
        try {
            Batch rows = piece.join();
            if (rows.size() > 0) {
                sink.accept(rows);
            }
        } catch (CompletionException e) {
            throw SqlError.from(e);
        }
    }
}
