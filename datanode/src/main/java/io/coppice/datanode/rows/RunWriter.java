package io.coppice.datanode.rows;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentWriter;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.vector.Batch;
import java.util.List;

/// Writes a new run. Closing one that was not finished deletes its file.
public final class RunWriter implements AutoCloseable {
    /// Runs are the unit of sorting and of projections, both of which hold one in memory.
    private static final int MAX_ROWS = 64 * Segment.CHUNK_ROWS;

    private static final long MAX_FILE_BYTES = 64L << 20;
    private static final long MAX_HEAP_BYTES = 192L << 20;

    /// Only a run's last chunk may be short, so very wide rows make runs of one short chunk.
    private static final long MAX_CHUNK_HEAP_BYTES = 16L << 20;

    private final SegmentFolder folder;
    private final long name = SegmentFolder.newName();
    private final long stamp;
    private final SegmentWriter writer;
    private boolean finished;

    /// Rows have the table's columns, then `ROW_ID`, and with `Run.STAMP_PER_ROW` also `ROW_VERSION`.
    public RunWriter(SegmentFolder folder, DiskSpace space, TableLayout layout, long stamp) {
        this.folder = folder;
        this.stamp = stamp;
        List<StoredColumn> columns =
                stamp == Run.STAMP_PER_ROW
                        ? TableLayout.with(layout.columnsWithId(), StoredColumn.ROW_VERSION)
                        : layout.columnsWithId();
        writer = new SegmentWriter(folder.segment(name), space, columns, layout.blooms());
    }

    public void append(Batch rows) {
        writer.append(rows);
    }

    /// Roughly the heap that it keeps until it is finished: a chunk, its encoding, and all row ids.
    public long heldBytes() {
        return 2 * writer.chunkHeapBytes() + (long) Long.BYTES * writer.rowCount();
    }

    public boolean isFull() {
        long chunkBytes = writer.chunkHeapBytes();
        return !fits(
                writer.rowCount() + 1L,
                writer.bytesWritten(),
                chunkBytes,
                chunkBytes * Math.ceilDiv(writer.rowCount(), Segment.CHUNK_ROWS));
    }

    /// Whether one run may hold so much.
    ///
    /// @param chunkHeapBytes what its largest chunk takes when decoded
    /// @param heapBytes what all its rows take
    public static boolean fits(long rows, long fileBytes, long chunkHeapBytes, long heapBytes) {
        return rows <= MAX_ROWS
                && fileBytes <= MAX_FILE_BYTES
                && chunkHeapBytes <= MAX_CHUNK_HEAP_BYTES
                && heapBytes <= MAX_HEAP_BYTES;
    }

    /// Syncs the file. The caller must release the run's file.
    public Run finish(List<Integer> sortedBy) {
        writer.finish();
        SegmentFile file = SegmentFile.open(folder, name);
        finished = true;
        return new Run(file, stamp, sortedBy);
    }

    @Override
    public void close() {
        writer.close();
        if (!finished) {
            folder.delete(name);
        }
    }
}
