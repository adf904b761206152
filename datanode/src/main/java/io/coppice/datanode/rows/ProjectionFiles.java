package io.coppice.datanode.rows;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The projections of one segment. Any thread may call it.
///
/// Each replica builds its own, and again if they are lost, so they are never logged.
public final class ProjectionFiles {
    private final SegmentFolder folder;
    private final long name;
    private final Segment segment;
    private final Map<Long, Segment> projections = new ConcurrentHashMap<>(0);

    ProjectionFiles(SegmentFolder folder, long name, Segment segment) {
        this.folder = folder;
        this.name = name;
        this.segment = segment;
    }

    /// A projection's rows, or null while they are not built.
    public @Nullable Segment find(long oid) {
        return projections.get(oid);
    }

    /// Builds those that a table has and this segment lacks.
    public void complete(TableLayout layout) {
        for (Index projection : layout.table().indexes(Index.Kind.PROJECTION)) {
            projections.computeIfAbsent(projection.oid(), _ -> openOrBuild(layout, projection));
        }
    }

    private Segment openOrBuild(TableLayout layout, Index index) {
        try {
            if (!Files.exists(path(index.oid()))) {
                build(layout, index);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Segment.open(path(index.oid()));
    }

    /// A file gets its name when it is whole, and one that fails gives its space back.
    private void build(TableLayout layout, Index index) throws IOException {
        folder.disk().requireRoom();
        Path path = path(index.oid());
        Path draft = path.resolveSibling(path.getFileName() + ".draft");
        try {
            new ProjectionWriter(layout, index).write(segment, draft, folder.disk());
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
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

    /// Deletes a projection that no statement can be using.
    public void drop(long oid) {
        Optional.ofNullable(projections.remove(oid)).ifPresent(Segment::release);
        try {
            Files.deleteIfExists(path(oid));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Leaves the files to the segment's owner.
    void close() {
        projections.values().forEach(Segment::release);
        projections.clear();
    }

    /// The bytes of those that are built, by oid.
    public Map<Long, Long> sizes() {
        Map<Long, Long> bytes = new HashMap<>();
        projections.forEach((oid, rows) -> bytes.put(oid, rows.sizeBytes()));
        return bytes;
    }

    /// The files that are complete, of the projections whose oids are wanted.
    List<Path> paths(Predicate<Long> wanted) {
        return projections.keySet().stream().filter(wanted).map(this::path).toList();
    }

    private Path path(long oid) {
        return folder.file(name, oid + ".proj");
    }
}
