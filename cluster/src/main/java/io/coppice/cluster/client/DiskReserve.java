package io.coppice.cluster.client;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/// The room on a node's disk. New rows are refused while a reserve is still free, so that the logs
/// can go on, and with them the deletions that make room again.
public final class DiskReserve {
    /// A system property that sets the reserve, in megabytes.
    public static final String RESERVE_PROPERTY = "coppice.diskReserve";

    private static final long USUAL_RESERVE_BYTES = 512L << 20;
    private static final Duration TRUSTED_FOR = Duration.ofMillis(20);

    private final Path folder;
    private final FileStore store;
    private volatile long measuredNanos = System.nanoTime() - TRUSTED_FOR.toNanos();
    private volatile boolean hasRoom;

    DiskReserve(Path folder) throws IOException {
        this.folder = folder;
        store = Files.getFileStore(folder);
    }

    public boolean hasRoom() {
        long now = System.nanoTime();
        if (now - measuredNanos >= TRUSTED_FOR.toNanos()) {
            try {
                hasRoom = store.getUsableSpace() > reserveBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            measuredNanos = now;
        }
        return hasRoom;
    }

    private long reserveBytes() throws IOException {
        Long megabytes = Long.getLong(RESERVE_PROPERTY);
        return megabytes != null
                ? megabytes << 20
                : Math.min(USUAL_RESERVE_BYTES, store.getTotalSpace() / 5);
    }

    /// @throws SqlError 53100 if only the reserve is left
    public void requireRoom() {
        if (!hasRoom()) {
            throw SqlError.of(SqlState.DISK_FULL, "the disk of data folder %s is full", folder)
                    .hint("Free some space. DELETE, TRUNCATE and DROP still work.");
        }
    }
}
