package io.coppice.datanode.rows;

import io.coppice.cluster.client.DiskReserve;
import io.coppice.consensus.Durable;
import io.coppice.engine.collect.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/// A folder of segments and their projections. Any thread may call it.
///
/// A segment is named by a random number, so the leader that loads one and every replica that merges
/// some can choose names without agreeing. `NAME.seg` has the rows, and `NAME.OID.proj`
/// the projection of that oid.
public final class SegmentFolder {
    private final Path path;
    private final NodeIndexes indexes;
    private final boolean scratch;

    /// The files that each segment may have, so that nothing need list the folder for one segment.
    private final Map<Long, Set<Path>> bySegment = new ConcurrentHashMap<>();

    /// Creates the folder if it is missing.
    ///
    /// @param scratch whether it is for the segments of open transactions
    public SegmentFolder(Path path, NodeIndexes indexes, boolean scratch) throws IOException {
        this.path = Files.createDirectories(path);
        this.indexes = indexes;
        this.scratch = scratch;
        Durable.list(path).forEach(this::remember);
    }

    public static long newName() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    public static String fileName(long name, String suffix) {
        return HexFormat.of().toHexDigits(name) + "." + suffix;
    }

    /// The segment that a file of this folder belongs to.
    public static long nameOf(Path file) {
        return HexFormat.fromHexDigitsToLong(file.getFileName().toString(), 0, 16);
    }

    public Path path() {
        return path;
    }

    public DiskReserve disk() {
        return indexes.disk();
    }

    NodeIndexes indexes() {
        return indexes;
    }

    boolean isScratch() {
        return scratch;
    }

    public Path file(long name, String suffix) {
        return remember(path.resolve(fileName(name, suffix)));
    }

    public Path segment(long name) {
        return file(name, "seg");
    }

    /// Gives files of another folder the same names in this one.
    public void link(List<Path> files) throws IOException {
        for (Path file : files) {
            Files.createLink(remember(path.resolve(file.getFileName())), file);
        }
    }

    /// A segment's own file and those derived from it.
    public List<Path> filesOf(long name) {
        return Lists.filter(bySegment.getOrDefault(name, Set.of()), Files::exists);
    }

    public void delete(long name) {
        try {
            for (Path file : bySegment.getOrDefault(name, Set.of())) {
                Files.deleteIfExists(file);
            }
            bySegment.remove(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path remember(Path file) {
        bySegment.computeIfAbsent(nameOf(file), _ -> ConcurrentHashMap.newKeySet(2)).add(file);
        return file;
    }
}
