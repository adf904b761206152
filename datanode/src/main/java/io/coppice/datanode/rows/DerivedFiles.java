package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.key.KeyFile;
import io.coppice.datanode.key.KeyFileWriter;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The key files and projections of one segment. Any thread may call it.
///
/// They are only a cache. Each replica builds its own when they are first needed, and again if they
/// are lost, so they are never logged and a new index needs no coordination.
public final class DerivedFiles {
    /// Each has a mapping of its own, since a deleted file keeps its space while it is mapped.
    private record MappedKeys(KeyFile keys, Arena mapping) {}

    private interface Content {
        void writeTo(Path draft) throws IOException;
    }

    private final SegmentFolder folder;
    private final long name;
    private final Segment segment;
    private final Map<Long, MappedKeys> keyFiles = new ConcurrentHashMap<>();
    private final Map<Long, SoftReference<KeyFile>> keysInMemory = new ConcurrentHashMap<>(0);
    private final Map<Long, Segment> projections = new ConcurrentHashMap<>();
    private final ReentrantLock building = new ReentrantLock();

    DerivedFiles(SegmentFolder folder, long name, Segment segment) {
        this.folder = folder;
        this.name = name;
        this.segment = segment;
    }

    /// An index's keys, which are built now if they have to be: in memory, if the disk is full.
    public KeyFile keys(IndexLayout index) {
        KeyFile known = findKeys(index.oid());
        if (known != null) {
            return known;
        }
        try {
            storeKeys(index, false, folder.disk());
            return requireNonNull(findKeys(index.oid()));
        } catch (SqlError | UncheckedIOException e) {
            if (SqlError.from(e).state() != SqlState.DISK_FULL) {
                throw e;
            }
            KeyFile built = computeKeys(index, false).inMemory();
            keysInMemory.put(index.oid(), new SoftReference<>(built));
            return built;
        }
    }

    private @Nullable KeyFile findKeys(long oid) {
        MappedKeys mapped = keyFiles.get(oid);
        if (mapped != null) {
            return mapped.keys();
        }
        SoftReference<KeyFile> held = keysInMemory.get(oid);
        return held == null ? null : held.get();
    }

    /// Makes sure that an index has its key file.
    ///
    /// @param strict whether a key that cannot be computed is an error
    public void storeKeys(IndexLayout index, boolean strict, DiskSpace space) {
        if (keyFiles.containsKey(index.oid())) {
            return;
        }
        building.lock();
        try {
            if (!keyFiles.containsKey(index.oid()) && !tryToMap(index.oid())) {
                space.claim(0);
                create(
                        keyPath(index.oid()),
                        draft -> computeKeys(index, strict).write(draft, space));
                if (!tryToMap(index.oid())) {
                    throw new IOException(keyPath(index.oid()) + " cannot be read back");
                }
            }
            keysInMemory.remove(index.oid());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            building.unlock();
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // Dropping the file closes the arena.
    private boolean tryToMap(long oid) throws IOException {
        if (!Files.exists(keyPath(oid))) {
            return false;
        }
        Arena mapping = Arena.ofShared();
        Optional<KeyFile> keys = KeyFile.open(keyPath(oid), mapping);
        keys.ifPresentOrElse(
                sound -> keyFiles.put(oid, new MappedKeys(sound, mapping)), mapping::close);
        return keys.isPresent();
    }

    private KeyFileWriter computeKeys(IndexLayout index, boolean strict) {
        IndexKeyEncoder maker = new IndexKeyEncoder(index);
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
        return new KeyFileWriter((BytesVector) keys.build(), positions, count);
    }

    /// A file gets its name when it is whole, and one that fails gives its space back.
    private void create(Path path, Content content) throws IOException {
        Path draft = path.resolveSibling(path.getFileName() + ".draft");
        try {
            content.writeTo(draft);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /// A projection's rows, or null while they are not built.
    public @Nullable Segment projection(long oid) {
        return projections.get(oid);
    }

    /// Builds all that a table's indexes and projections lack.
    public void complete(TableLayout layout) {
        layout.btrees().forEach(index -> storeKeys(index, false, folder.disk()));
        for (Index projection : layout.table().indexes(Index.Kind.PROJECTION)) {
            projections.computeIfAbsent(projection.oid(), _ -> openOrBuild(layout, projection));
        }
    }

    private Segment openOrBuild(TableLayout layout, Index index) {
        Path path = projectionPath(index.oid());
        try {
            if (!Files.exists(path)) {
                folder.disk().requireRoom();
                create(
                        path,
                        draft ->
                                new ProjectionWriter(layout, index)
                                        .write(segment, draft, folder.disk()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Segment.open(path);
    }

    /// @throws SqlError XX001 if a projection is damaged
    void verify() {
        for (Segment projection : projections.values()) {
            if (projection.retain()) {
                try {
                    projection.verify();
                } finally {
                    projection.release();
                }
            }
        }
    }

    /// Deletes what was derived for an index that no statement can be using.
    public void drop(long oid) {
        unmap(oid);
        try {
            Files.deleteIfExists(keyPath(oid));
            Files.deleteIfExists(projectionPath(oid));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Leaves the files to the segment's owner.
    void close() {
        sizes().keySet().forEach(this::unmap);
    }

    private void unmap(long oid) {
        keysInMemory.remove(oid);
        Optional.ofNullable(keyFiles.remove(oid)).ifPresent(keys -> keys.mapping().close());
        Optional.ofNullable(projections.remove(oid)).ifPresent(Segment::release);
    }

    /// The bytes of the files that are open, by oid.
    public Map<Long, Long> sizes() {
        Map<Long, Long> bytes = new HashMap<>();
        keyFiles.forEach((oid, mapped) -> bytes.put(oid, mapped.keys().sizeBytes()));
        projections.forEach((oid, rows) -> bytes.put(oid, rows.sizeBytes()));
        return bytes;
    }

    /// The files that are complete, of the indexes whose oids are wanted.
    public List<Path> paths(Predicate<Long> wanted) {
        return Stream.concat(
                        keyFiles.keySet().stream().filter(wanted).map(this::keyPath),
                        projections.keySet().stream().filter(wanted).map(this::projectionPath))
                .toList();
    }

    private Path keyPath(long oid) {
        return folder.file(name, oid + ".key");
    }

    private Path projectionPath(long oid) {
        return folder.file(name, oid + ".proj");
    }
}
