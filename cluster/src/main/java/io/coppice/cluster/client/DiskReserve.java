package io.coppice.cluster.client;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.spill.DiskSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/// The room on a node's disk. Writers of files stop while a reserve is still free, so that the logs
/// can go on, and with them the deletions that make room again.
public final class DiskReserve implements DiskSpace {
    /// A system property that sets the reserve, in megabytes.
    public static final String RESERVE_PROPERTY = "coppice.diskReserve";

    private static final long USUAL_RESERVE_BYTES = 512L << 20;
    private static final Duration TRUSTED_FOR = Duration.ofMillis(20);

    /// What a disk has, in bytes.
    public record Capacity(long total, long free) {}

    /// Measures a disk.
    @FunctionalInterface
    public interface Gauge {
        Capacity read() throws IOException;
    }

    private final Path folder;
    private Gauge gauge;
    private long measuredNanos;
    private long reserveBytes;

    /// As last measured, less what has been claimed since.
    private long freeBytes;

    DiskReserve(Path folder) throws IOException {
        this.folder = folder;
        FileStore store = Files.getFileStore(folder);
        long total = store.getTotalSpace();
        gauge = () -> new Capacity(total, store.getUsableSpace());
    }

    /// Takes the measures from elsewhere than the file system.
    public synchronized void measureWith(Gauge other) {
        gauge = other;
        measure();
    }

    /// Whether more than the reserve is free.
    public boolean hasRoom() {
        return tryClaim(0, false);
    }

    /// @throws SqlError 53100 if only the reserve is left
    public void requireRoom() {
        claim(0);
    }

    @Override
    public void claim(long bytes) {
        if (!tryClaim(bytes, false)) {
            throw full();
        }
    }

    /// For work that frees memory or disk, which may use half of the reserve.
    public DiskSpace urgent() {
        return bytes -> {
            if (!tryClaim(bytes, true)) {
                throw full();
            }
        };
    }

    /// What is free now beyond the reserve. It may be negative.
    public synchronized long spareBytes() {
        measure();
        return freeBytes - reserveBytes;
    }

    /// It never refuses on an old measure, so space that was given back counts at once.
    private synchronized boolean tryClaim(long bytes, boolean urgent) {
        if (!fits(bytes, urgent) || System.nanoTime() - measuredNanos >= TRUSTED_FOR.toNanos()) {
            measure();
        }
        boolean fits = fits(bytes, urgent);
        if (fits) {
            freeBytes -= bytes;
        }
        return fits;
    }

    private boolean fits(long bytes, boolean urgent) {
        return freeBytes - bytes > (urgent ? reserveBytes / 2 : reserveBytes);
    }

    private void measure() {
        try {
            Capacity capacity = gauge.read();
            Long megabytes = Long.getLong(RESERVE_PROPERTY);
            reserveBytes =
                    megabytes != null
                            ? megabytes << 20
                            : Math.min(USUAL_RESERVE_BYTES, capacity.total() / 5);
            freeBytes = capacity.free();
            measuredNanos = System.nanoTime();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SqlError full() {
        return SqlError.of(SqlState.DISK_FULL, "the disk of data folder %s is full", folder)
                .hint("Free some space. DELETE, TRUNCATE and DROP still work.");
    }
}
