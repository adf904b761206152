package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.key.KeyFile;
import io.coppice.datanode.key.KeyFileWriter;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.SegmentWriter;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An open segment, with the index and projection files that are derived from it.
///
/// Derived files are only a cache. Each replica builds its own when they are first needed, and again
/// if they are lost, so they are never logged and a new index needs no coordination.
public final class SegmentFile {
    /// In a projection: the position of the row in the segment that it was made from.
    public static final StoredColumn SOURCE_POSITION =
            new StoredColumn(-100, "source_position", SqlType.INT4, null);

    private final SegmentFolder folder;
    private final long name;
    private final Segment segment;
    private final SegmentColumn ids;
    private final Arena keyMappings = Arena.ofShared();
    private final Map<Long, KeyFile> keyFiles = new ConcurrentHashMap<>();
    private final Map<Long, Segment> projections = new ConcurrentHashMap<>();
    private final List<Segment> droppedProjections = new CopyOnWriteArrayList<>();
    private final AtomicInteger holders = new AtomicInteger(1);
    private final ReentrantLock building = new ReentrantLock();

    private SegmentFile(SegmentFolder folder, long name) {
        this.folder = folder;
        this.name = name;
        segment = Segment.open(folder.segment(name));
        ids = requireNonNull(segment.column(StoredColumn.ROW_ID.id()));
    }

    /// Opens a segment, which the caller then holds. When the last holder lets go, its files are
    /// deleted: whatever needs them longer has links of its own.
    public static SegmentFile open(SegmentFolder folder, long name) {
        return new SegmentFile(folder, name);
    }

    public long name() {
        return name;
    }

    public Segment segment() {
        return segment;
    }

    long rowId(int position) {
        return ids.longAt(position);
    }

    public void retain() {
        holders.incrementAndGet();
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            segment.release();
            keyMappings.close();
            projections.values().forEach(Segment::release);
            droppedProjections.forEach(Segment::release);
            folder.delete(name);
        }
    }

    /// An index's keys, which are built now if they have to be.
    public KeyFile keys(IndexLayout index) {
        return keys(index, false);
    }

    /// @param strict whether a key that cannot be computed is an error
    KeyFile keys(IndexLayout index, boolean strict) {
        KeyFile known = keyFiles.get(index.oid());
        if (known != null) {
            return known;
        }
        building.lock();
        try {
            if (!keyFiles.containsKey(index.oid())) {
                keyFiles.put(index.oid(), openOrBuild(index, strict));
            }
            return requireNonNull(keyFiles.get(index.oid()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            building.unlock();
        }
    }

    private KeyFile openOrBuild(IndexLayout index, boolean strict) throws IOException {
        Path path = keyPath(index.oid());
        Optional<KeyFile> existing = KeyFile.open(path, keyMappings);
        if (existing.isPresent()) {
            return existing.get();
        }
        KeyMaker maker = new KeyMaker(index);
        SegmentReader reader = new SegmentReader(index.inputs());
        BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
        int[] positions = new int[segment.rowCount()];
        int count = 0;
        for (int chunk = 0; chunk < segment.chunkCount(); chunk++) {
            Batch inputs = reader.readChunk(segment, chunk);
            for (int row :
                    strict ? maker.append(inputs, keys) : maker.appendLeniently(inputs, keys)) {
                positions[count++] = chunk * Segment.CHUNK_ROWS + row;
            }
        }
        Files.deleteIfExists(path);
        new KeyFileWriter((BytesVector) keys.build(), positions, count).write(path);
        return KeyFile.open(path, keyMappings)
                .orElseThrow(() -> new IOException(path + " cannot be read back"));
    }

    /// A projection's rows, or null while they are not built.
    public @Nullable Segment projection(long oid) {
        return projections.get(oid);
    }

    /// Builds all that a table's indexes and projections lack.
    public void derive(TableLayout layout) {
        layout.btrees().forEach(this::keys);
        for (Index projection : layout.table().indexes(Index.Kind.PROJECTION)) {
            projections.computeIfAbsent(projection.oid(), _ -> openOrBuild(layout, projection));
        }
    }

    private Segment openOrBuild(TableLayout layout, Index projection) {
        Path path = projectionPath(projection.oid());
        if (!Files.exists(path)) {
            List<StoredColumn> columns =
                    TableLayout.with(layout.columns(projection.columns()), StoredColumn.ROW_ID);
            SegmentReader reader = new SegmentReader(columns);
            BatchBuilder rows = new BatchBuilder(TableLayout.typesOf(columns));
            IntStream.range(0, segment.chunkCount())
                    .forEach(chunk -> rows.append(reader.readChunk(segment, chunk)));
            Batch placed =
                    rows.build()
                            .withColumns(
                                    new LongVector(
                                            SqlType.INT4,
                                            LongStream.range(0, rows.size()).toArray(),
                                            null));
            List<SortKey> order =
                    projection.leadingColumnIds().stream()
                            .map(id -> SortKey.ascending(projection.columns().indexOf(id)))
                            .toList();
            writeSorted(path, TableLayout.with(columns, SOURCE_POSITION), placed, order);
        }
        return Segment.open(path);
    }

    private void writeSorted(
            Path path, List<StoredColumn> columns, Batch rows, List<SortKey> order) {
        Path draft = folder.file(name, SegmentFolder.newName() + ".draft");
        try (SegmentWriter writer = new SegmentWriter(draft, columns, Map.of())) {
            new BatchBuffer()
                    .emit(
                            rows,
                            RowSorter.order(rows, order),
                            rows.size(),
                            batch -> {
                                writer.append(batch);
                                return true;
                            });
            writer.finish();
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// @throws SqlError XX001 if the segment or one of its projections is damaged
    public void verify() {
        segment.verify();
        projections.values().forEach(Segment::verify);
    }

    /// Deletes what was derived for an index that is gone. A reader that has it open may go on.
    public void dropDerived(long oid) {
        keyFiles.remove(oid);
        Optional.ofNullable(projections.remove(oid)).ifPresent(droppedProjections::add);
        try {
            Files.deleteIfExists(keyPath(oid));
            Files.deleteIfExists(projectionPath(oid));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The size of the index and projection files that are open, by oid.
    public Map<Long, Long> derivedBytes() {
        Map<Long, Long> bytes = new HashMap<>();
        keyFiles.forEach((oid, keys) -> bytes.put(oid, keys.sizeBytes()));
        projections.forEach((oid, rows) -> bytes.put(oid, rows.sizeBytes()));
        return bytes;
    }

    /// The segment's own file and [#derivedFiles].
    public List<Path> files() {
        return Stream.concat(Stream.of(segment.path()), derivedFiles().stream()).toList();
    }

    /// The index and projection files that are complete.
    public List<Path> derivedFiles() {
        return Stream.concat(
                        keyFiles.keySet().stream().map(this::keyPath),
                        projections.keySet().stream().map(this::projectionPath))
                .toList();
    }

    private Path keyPath(long oid) {
        return folder.file(name, oid + ".key");
    }

    private Path projectionPath(long oid) {
        return folder.file(name, oid + ".proj");
    }
}
