package io.coppice.datanode.segment;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/// A segment file, mapped when it is read. Any thread may read it while it holds a reference.
///
/// A row's position is its number in the file: chunk `position / CHUNK_ROWS` holds it. A block's
/// checksum is verified when it is first read, so damage is reported and never taken for data.
public final class Segment {
    public static final int CHUNK_ROWS = 8192;

    /// Sketches of 2,048 buckets count distinct values to about 2%.
    public static final int SKETCH_SIZE_LOG2 = 11;

    private static final int MAX_GUESSES = 8;
    private static final AtomicLong DAMAGE_REPORTS = new AtomicLong();

    private final MappedFile file;
    private final int rows;
    private final long chunkHeapBytes;
    private final Map<Integer, SegmentColumn> columns = new HashMap<>();
    private final @Nullable SegmentColumn idOrder;
    private final AtomicInteger references = new AtomicInteger(1);

    private Segment(MappedFile file, Footer footer) {
        this.file = file;
        rows = footer.rows();
        chunkHeapBytes = footer.chunkHeapBytes();
        footer.columns()
                .forEach(column -> columns.put(column.id(), new SegmentColumn(file, rows, column)));
        idOrder = footer.idOrder() == null ? null : new SegmentColumn(file, rows, footer.idOrder());
    }

    /// The caller holds the first reference.
    public static Segment open(Path path) {
        return open(path, MappingCache.SHARED);
    }

    static Segment open(Path path, MappingCache cache) {
        MappedFile file = new MappedFile(path, path.toFile().length(), cache);
        try (Mapping mapping = file.pinBriefly()) {
            return new Segment(file, readFooter(path, mapping.bytes()));
        } catch (RuntimeException e) {
            file.close();
            throw SqlError.from(e);
        }
    }

    /// Takes another reference, unless the last one is already gone.
    public boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /// Gives a reference back; the last one unmaps the file.
    public void release() {
        if (references.decrementAndGet() == 0) {
            columns.values().forEach(SegmentColumn::release);
            file.close();
        }
    }

    public Path path() {
        return file.path();
    }

    public long sizeBytes() {
        return file.sizeBytes();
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
        try (Mapping mapping = file.pin()) {
            return positionsOf(rowId, min, max, ids, mapping);
        }
    }

    private int[] positionsOf(long rowId, long min, long max, SegmentColumn ids, Mapping mapping) {
        IntToLongFunction idByRank = rank -> ids.longAt(mapping, positionByRank(mapping, rank));
        int first = rowId == min ? 0 : firstRankOf(rowId, min, max, idByRank);
        int end = first;
        while (end < rows && idByRank.applyAsLong(end) == rowId) {
            end++;
        }
        int[] positions = Rows.range(first, end);
        Arrays.setAll(positions, i -> positionByRank(mapping, positions[i]));
        return positions;
    }

    /// Ids mostly rise evenly, so a few guesses find one. Any others are bisected.
    private int firstRankOf(long rowId, long min, long max, IntToLongFunction idByRank) {
        int below = 0;
        int above = rows - 1;
        long idBelow = min;
        long idAbove = max;
        for (int probes = 0; above - below > 1; probes++) {
            double share =
                    probes < MAX_GUESSES ? (double) (rowId - idBelow) / (idAbove - idBelow) : 0.5;
            int rank =
                    Math.clamp(below + Math.round(share * (above - below)), below + 1, above - 1);
            long id = idByRank.applyAsLong(rank);
            if (id < rowId) {
                below = rank;
                idBelow = id;
            } else {
                above = rank;
                idAbove = id;
            }
        }
        return above;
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
                path().toFile().length(); // Zero too for a file that is unlinked and still mapped.
        if (length != sizeBytes() && Files.exists(path())) {
            throw damaged(path(), "The file is cut short.");
        }
        try (Mapping mapping = file.pinBriefly()) {
            readFooter(path(), mapping.bytes());
            columns.values().forEach(column -> column.verify(mapping));
            if (idOrder != null) {
                idOrder.verify(mapping);
            }
        }
    }

    static SqlError damaged(Path path, String detail) {
        DAMAGE_REPORTS.incrementAndGet();
        return SqlError.of(SqlState.DATA_CORRUPTED, "segment \"%s\" is damaged", path)
                .detail(detail);
    }

    private int positionByRank(Mapping mapping, int rank) {
        return idOrder == null ? rank : (int) idOrder.longAt(mapping, rank);
    }

    private static Summary absentSummary(StoredColumn column, int count) {
        return Summary.ofConstant(column.type(), column.absentValue(), count);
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
