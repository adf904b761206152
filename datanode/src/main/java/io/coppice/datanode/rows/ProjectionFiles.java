package io.coppice.datanode.rows;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.segment.Partials;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The projections of one segment. Any thread may call it.
///
/// Each replica builds its own, and again if they are lost, so they are never logged.
public final class ProjectionFiles {
    private static final Logger LOG = LoggerFactory.getLogger(ProjectionFiles.class);

    private final SegmentFolder folder;
    private final long name;
    private final Segment segment;
    private final Map<Long, Segment> projections = new ConcurrentHashMap<>(0);

    /// Those of the projections that are aggregates.
    private final Map<Long, Partials> partials = new ConcurrentHashMap<>(0);

    /// Whether partials have been set aside since [#verify] last said so.
    private boolean discarded;

    ProjectionFiles(SegmentFolder folder, long name, Segment segment) {
        this.folder = folder;
        this.name = name;
        this.segment = segment;
    }

    /// A projection's rows, or null while they are not built.
    public @Nullable Segment find(long oid) {
        return projections.get(oid);
    }

    /// The same for an aggregate projection.
    public @Nullable Partials findPartials(long oid) {
        return partials.get(oid);
    }

    /// Builds those that a table has and this segment lacks.
    public void complete(TableLayout layout) {
        for (Index projection : layout.table().indexes(Index.Kind.PROJECTION)) {
            projections.computeIfAbsent(projection.oid(), _ -> openOrBuild(layout, projection));
        }
    }

    public boolean isComplete(TableLayout layout) {
        return !Lists.any(
                layout.table().indexes(Index.Kind.PROJECTION),
                projection -> !projections.containsKey(projection.oid()));
    }

    private Segment openOrBuild(TableLayout layout, Index index) {
        if (Files.exists(path(index.oid()))) {
            try {
                return open(index);
            } catch (SqlError e) {
                if (e.state() != SqlState.DATA_CORRUPTED) {
                    throw e;
                }
                LOG.warn("Projection {} is built again: {}", index.name(), e.getMessage());
            }
        }
        try {
            build(layout, index);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return open(index);
    }

    private Segment open(Index index) {
        Segment file = Segment.open(path(index.oid()));
        try {
            if (index.isAggregateProjection()) {
                partials.put(index.oid(), Partials.of(file));
            }
            return file;
        } catch (RuntimeException e) {
            file.release();
            throw e;
        }
    }

    /// A file gets its name when it is whole, and one that fails gives its space back.
    private void build(TableLayout layout, Index index) throws IOException {
        folder.disk().requireRoom();
        Path path = path(index.oid());
        Path draft = path.resolveSibling(path.getFileName() + ".draft");
        try {
            if (index.isAggregateProjection()) {
                new PartialsWriter(layout, index, segment).write(draft, folder.disk());
            } else {
                new ProjectionWriter(layout, index).write(segment, draft, folder.disk());
            }
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /// Partials that are damaged are set aside, for [#complete] to build again.
    ///
    /// @return false if any were
    /// @throws SqlError XX001 if a sorted projection is damaged
    synchronized boolean verify() {
        for (Map.Entry<Long, Segment> entry : Map.copyOf(projections).entrySet()) {
            Segment projection = entry.getValue();
            if (projection.retain()) {
                try {
                    projection.verify();
                } catch (SqlError e) {
                    if (!partials.containsKey(entry.getKey())) {
                        throw e;
                    }
                    discardPartials(entry.getKey());
                } finally {
                    projection.release();
                }
            }
        }
        boolean sound = !discarded;
        discarded = false;
        return sound;
    }

    /// Sets damaged partials aside.
    public synchronized void discardPartials(long oid) {
        Partials damaged = partials.remove(oid);
        if (damaged != null && projections.remove(oid, damaged.file())) {
            damaged.file().release();
            discarded = true;
        }
    }

    /// Deletes a projection that no statement can be using.
    public void drop(long oid) {
        partials.remove(oid);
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
        partials.clear();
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
