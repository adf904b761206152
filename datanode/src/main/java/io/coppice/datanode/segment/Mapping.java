package io.coppice.datanode.segment;

import io.coppice.engine.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/// A file in memory, until the last of its holders closes it.
final class Mapping implements AutoCloseable {
    private final Arena arena;
    private final MemorySegment bytes;
    private final AtomicInteger holders = new AtomicInteger(1);

    private Mapping(Arena arena, MemorySegment bytes) {
        this.arena = arena;
        this.bytes = bytes;
    }

    /// Maps a whole file, and keeps no descriptor of it open.
    ///
    /// @param arena closed with the mapping
    static Mapping of(Path path, Arena arena) {
        try (FileChannel channel = FileChannel.open(path)) {
            return new Mapping(
                    arena, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
        } catch (IOException | RuntimeException e) {
            arena.close();
            throw SqlError.from(e instanceof IOException io ? new UncheckedIOException(io) : e);
        }
    }

    MemorySegment bytes() {
        return bytes;
    }

    boolean tryRetain() {
        for (int count = holders.get(); count > 0; count = holders.get()) {
            if (holders.compareAndSet(count, count + 1)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        if (holders.decrementAndGet() == 0) {
            arena.close();
        }
    }
}
