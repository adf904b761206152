package io.coppice.datanode.segment;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// A mapped segment file. Any thread may read it while it holds a reference.
///
/// A row's position is its number in the file: chunk `position / CHUNK_ROWS` holds it. A block's
/// checksum is verified when it is first read, so damage is reported and never taken for data.
public final class Segment {
    public static final int CHUNK_ROWS = 8192;

    /// Sketches of 2,048 buckets count distinct values to about 2%.
    public static final int SKETCH_SIZE_LOG2 = 11;

    private static final AtomicLong DAMAGE_REPORTS = new AtomicLong();

    private final Path path;
    private final Arena arena;
    private final MemorySegment mapping;
    private final int rows;
    private final long chunkHeapBytes;
    private final Map<Integer, SegmentColumn> columns = new HashMap<>();
    private final @Nullable SegmentColumn idOrder;
    private final AtomicInteger references = new AtomicInteger(1);

    private Segment(Path path, Arena arena, MemorySegment mapping) {
        this.path = path;
        this.arena = arena;
        this.mapping = mapping;
        Footer footer = readFooter(path, mapping);
        rows = footer.rows();
        chunkHeapBytes = footer.chunkHeapBytes();
        footer.columns()
                .forEach(
                        column ->
                                columns.put(
                                        column.id(),
                                        new SegmentColumn(path, mapping, rows, column)));
        idOrder =
                footer.idOrder() == null
                        ? null
                        : new SegmentColumn(path, mapping, rows, footer.idOrder());
    }

    /// Maps a file. The caller holds the first reference.
    @SuppressWarnings("MustBeClosedChecker") // The last release closes the arena.
    public static Segment open(Path path) {
        Arena arena = Arena.ofShared();
        try (FileChannel channel = FileChannel.open(path)) {
            return new Segment(
                    path,
                    arena,
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
        } catch (IOException | RuntimeException e) {
            arena.close();
            throw SqlError.from(e instanceof IOException io ? new UncheckedIOException(io) : e);
        }
    }

    /// Takes another reference, unless the last one is already gone.
    public boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /// Gives a reference back; the last one unmaps the file.
    public void release() {
        if (references.decrementAndGet() == 0) {
            arena.close();
        }
    }

    public Path path() {
        return path;
    }

    public long sizeBytes() {
        return mapping.byteSize();
    }

    /// Roughly the heap that the largest chunk takes when decoded.
    public long chunkHeapBytes() {
        return chunkHeapBytes;
    }

    /// How many of its rows make a batch of the target size.
    public int rowsPerBatch() {
        return Math.clamp(
                (long) Batch.TARGET_BYTES * rowsIn(0) / (chunkHeapBytes + 1), 1, Batch.TARGET_ROWS);
    }

    public int rowCount() {
        return rows;
    }

    public int chunkCount() {
        return Math.ceilDiv(rows, CHUNK_ROWS);
    }

    public int rowsIn(int chunk) {
        return rowsIn(rows, chunk);
    }

    /// The column of that permanent id, or null if the file was written without it.
    public @Nullable SegmentColumn column(int id) {
        return columns.get(id);
    }

    /// The summary of a column over the whole file, dead rows included.
    public Summary summary(StoredColumn column) {
        SegmentColumn stored = columns.get(column.id());
        return stored == null ? absentSummary(column, rows) : stored.summary();
    }

    public Summary summary(StoredColumn column, int chunk) {
        SegmentColumn stored = columns.get(column.id());
        return stored == null ? absentSummary(column, rowsIn(chunk)) : stored.summary(chunk);
    }

    /// The positions of the versions of a row that this file holds, rising.
    public int[] positionsOf(long rowId) {
        SegmentColumn ids = requireNonNull(columns.get(StoredColumn.ROW_ID.id()), "row ids");
        if (!(ids.summary().min() instanceof Long min && ids.summary().max() instanceof Long max)
                || rowId < min
                || rowId > max) {
            return new int[0];
        }
        int first = 0;
        int high = rows;
        if (max - min == rows - 1L && ids.longAt(positionByRank((int) (rowId - min))) == rowId) {
            // Ids without gaps give the rank at once; earlier versions may lie just before it.
            first = (int) (rowId - min);
            while (first > 0 && ids.longAt(positionByRank(first - 1)) == rowId) {
                first--;
            }
            high = first;
        }
        while (first < high) {
            int middle = (first + high) >>> 1;
            if (ids.longAt(positionByRank(middle)) < rowId) {
                first = middle + 1;
            } else {
                high = middle;
            }
        }
        int end = first;
        while (end < rows && ids.longAt(positionByRank(end)) == rowId) {
            end++;
        }
        int[] positions = Rows.range(first, end);
        Arrays.setAll(positions, i -> positionByRank(positions[i]));
        return positions;
    }

    static int rowsIn(int segmentRows, int chunk) {
        return Math.min(CHUNK_ROWS, segmentRows - chunk * CHUNK_ROWS);
    }

    /// How often damage has been met in this JVM, by any reader of any file.
    public static long damageReports() {
        return DAMAGE_REPORTS.get();
    }

    /// Compares every checksum with the file as it is now.
    ///
    /// @throws SqlError XX001 if it is damaged
    public void verify() {
        long length =
                path.toFile().length(); // Zero too for a file that is unlinked and still mapped.
        if (length != mapping.byteSize() && Files.exists(path)) {
            throw damaged(path, "The file is cut short.");
        }
        readFooter(path, mapping);
        columns.values().forEach(SegmentColumn::verify);
        if (idOrder != null) {
            idOrder.verify();
        }
    }

    static SqlError damaged(Path path, String detail) {
        DAMAGE_REPORTS.incrementAndGet();
        return SqlError.of(SqlState.DATA_CORRUPTED, "segment \"%s\" is damaged", path)
                .detail(detail);
    }

    private int positionByRank(int rank) {
        return idOrder == null ? rank : (int) idOrder.longAt(rank);
    }

    private static Summary absentSummary(StoredColumn column, int count) {
        return Summary.ofConstant(
                column.type(), column.absent() == null ? null : column.absent().value(), count);
    }

    private static Footer readFooter(Path path, MemorySegment file) {
        long trailer = file.byteSize() - Footer.TRAILER_BYTES;
        if (trailer < 2 * Integer.BYTES
                || file.get(ByteLayouts.I32, 0) != Footer.MAGIC
                || file.get(ByteLayouts.I32, trailer + 2 * Integer.BYTES) != Footer.MAGIC) {
            throw damaged(path, "The file is cut short, or is no segment.");
        }
        int format = file.get(ByteLayouts.I32, Integer.BYTES);
        if (format != Footer.FORMAT) {
            throw SqlError.of(
                    SqlState.DATA_CORRUPTED,
                    "segment \"%s\" is in format %d, and this release reads format %d",
                    path,
                    format,
                    Footer.FORMAT);
        }
        int length = file.get(ByteLayouts.I32, trailer);
        byte[] footer =
                length < 0 || length > trailer
                        ? null
                        : file.asSlice(trailer - length, length).toArray(ByteLayouts.I8);
        if (footer == null
                || ByteLayouts.checksum(ByteBuffer.wrap(footer))
                        != file.get(ByteLayouts.I32, trailer + Integer.BYTES)) {
            throw damaged(path, "The checksum of its footer is wrong.");
        }
        return Serial.read(footer, Footer.class);
    }
}
