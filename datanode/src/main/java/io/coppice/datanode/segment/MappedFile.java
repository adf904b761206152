package io.coppice.datanode.segment;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// A file that never changes, and is mapped while its [MappingCache] has room for it. Any thread may call it.
final class MappedFile {
    private final Path path;
    private final MappingCache cache;
    private final long sizeBytes;
    private volatile @Nullable Mapping mapping;
    private volatile boolean used;
    private boolean closed;

    MappedFile(Path path, long sizeBytes, MappingCache cache) {
        this.path = path;
        this.sizeBytes = sizeBytes;
        this.cache = cache;
    }

    Path path() {
        return path;
    }

    long sizeBytes() {
        return sizeBytes;
    }

    /// Its bytes, which stay mapped until the caller closes them.
    Mapping pin() {
        if (!used) {
            used = true;
        }
        Mapping known = mapping;
        return known != null && known.tryRetain() ? known : map();
    }

    /// For one reading by this thread that should not push another file out of the cache.
    @SuppressWarnings("MustBeClosedChecker") // The mapping closes its arena.
    Mapping pinBriefly() {
        return mapping != null || cache.hasRoom()
                ? pin()
                : checked(Mapping.of(path, Arena.ofConfined()));
    }

    private Mapping map() {
        Mapping pinned = mapAlone();
        cache.shrink(); // With no file's lock held, since it takes those of others.
        return pinned;
    }

    @SuppressWarnings("MustBeClosedChecker") // The mapping closes its arena.
    private synchronized Mapping mapAlone() {
        if (closed) {
            throw new IllegalStateException(path + " is closed");
        }
        Mapping current = mapping;
        if (current == null) {
            current = checked(Mapping.of(path, Arena.ofShared()));
            mapping = current;
            cache.add(this);
        }
        current.tryRetain();
        return current;
    }

    private Mapping checked(Mapping fresh) {
        if (fresh.bytes().byteSize() != sizeBytes) {
            fresh.close();
            throw Segment.damaged(path, "The file is cut short.");
        }
        return fresh;
    }

    /// Whether it has been read since the last call.
    boolean takeUsed() {
        boolean was = used;
        used = false;
        return was;
    }

    /// Those who have it pinned keep the mapping until they are done.
    synchronized void unmap() {
        Mapping old = mapping;
        if (old != null) {
            mapping = null;
            cache.remove(this);
            old.close();
        }
    }

    synchronized void close() {
        closed = true;
        unmap();
    }
}
