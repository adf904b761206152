package io.coppice.datanode.segment;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.LongBuilder;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes a segment file, keeping the rows in the order given and one chunk of them in memory.
///
/// System columns are stored like any other; with `ROW_ID` among them, rows can be found by id.
/// The caller makes the file's name durable, and deletes a file that was not finished.
public final class SegmentWriter implements AutoCloseable {

    private final BlockFile file;
    private final List<ColumnWriter> writers;
    private final BatchBuilder pending;
    private final int idColumn;
    private final LongBuilder ids = new LongBuilder(SqlType.INT8);
    private int rows;
    private long largestChunkBytes;

    /// @param blooms by column id
    public SegmentWriter(
            Path path,
            DiskSpace space,
            List<StoredColumn> columns,
            Map<Integer, BloomOptions> blooms) {
        file = new BlockFile(path, space);
        writers = columns.stream().map(column -> writerOf(column, blooms)).toList();
        pending = new BatchBuilder(columns.stream().map(StoredColumn::type).toList());
        idColumn =
                columns.stream().map(StoredColumn::id).toList().indexOf(StoredColumn.ROW_ID.id());
    }

    private ColumnWriter writerOf(StoredColumn column, Map<Integer, BloomOptions> blooms) {
        return new ColumnWriter(file, column.id(), column.type(), blooms.get(column.id()));
    }

    public void append(Batch batch) {
        if (idColumn >= 0) {
            ids.append(batch.column(idColumn), batch.size());
        }
        for (int from = 0; from < batch.size(); ) {
            int count = Math.min(batch.size() - from, Segment.CHUNK_ROWS - pending.size());
            pending.append(
                    batch, from == 0 ? Rows.all(count) : Rows.range(from, from + count), count);
            from += count;
            if (pending.size() == Segment.CHUNK_ROWS) {
                writeChunk();
            }
        }
        rows = Math.addExact(rows, batch.size());
    }

    public int rowCount() {
        return rows;
    }

    /// The size of the file so far.
    public long bytesWritten() {
        return file.length();
    }

    /// Roughly the heap that the largest chunk so far takes.
    public long chunkHeapBytes() {
        return Math.max(largestChunkBytes, pending.retainedBytes());
    }

    /// Completes the file and fsyncs it.
    public void finish() {
        if (pending.size() > 0) {
            writeChunk();
        }
        file.finish(
                new Footer(
                        rows,
                        writers.stream().map(ColumnWriter::finish).toList(),
                        writeIdOrder(),
                        chunkHeapBytes()));
    }

    @Override
    public void close() {
        writers.forEach(ColumnWriter::close);
        file.close();
    }

    private void writeChunk() {
        largestChunkBytes = chunkHeapBytes();
        Batch chunk = pending.build();
        for (int column = 0; column < writers.size(); column++) {
            writers.get(column).writeChunk(chunk.column(column), chunk.size());
        }
        pending.clear();
    }

    private Footer.@Nullable Column writeIdOrder() {
        LongVector idVector = (LongVector) ids.build();
        long[] values = idVector.values();
        if (IntStream.range(1, ids.size()).allMatch(row -> values[row - 1] <= values[row])) {
            return null;
        }
        int[] order = RowSorter.order(new Batch(rows, idVector), List.of(SortKey.ascending(0)));
        ColumnWriter writer = new ColumnWriter(file, Footer.NO_COLUMN_ID, SqlType.INT4, null);
        for (int from = 0; from < rows; from += Segment.CHUNK_ROWS) {
            long[] positions =
                    Arrays.stream(order, from, Math.min(rows, from + Segment.CHUNK_ROWS))
                            .asLongStream()
                            .toArray();
            writer.writeChunk(new LongVector(SqlType.INT4, positions, null), positions.length);
        }
        return writer.finish();
    }
}
