package io.coppice.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/// A client that repeats one write without a pause, and notes the longest time between two commits.
final class WriteProbe implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String url;
    private final String write;
    private final AtomicLong longestGapNanos = new AtomicLong();
    private final Semaphore commits = new Semaphore(0);

    private volatile String lastError = "no error";
    private volatile boolean stopping;

    WriteProbe(String url, String write) {
        this.url = url;
        this.write = write;
        Thread.ofPlatform().daemon().start(this::repeat);
    }

    private void repeat() {
        long last = System.nanoTime();
        while (!stopping) {
            try (BenchDatabase coppice = BenchDatabase.connect(BenchDatabase.Kind.COPPICE, url)) {
                while (!stopping) {
                    coppice.execute(write);
                    long now = System.nanoTime();
                    longestGapNanos.accumulateAndGet(now - last, Math::max);
                    last = now;
                    commits.release();
                }
            } catch (SQLException e) {
                lastError = String.valueOf(e.getMessage());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
        }
    }

    /// Waits for some more commits, and returns the longest gap since the last call, in seconds.
    double longestGapAfter(int more) throws IOException, InterruptedException {
        commits.drainPermits();
        for (int commit = 0; commit < more; commit++) {
            if (!commits.tryAcquire(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new IOException(
                        "no write has committed for " + PATIENCE.toSeconds() + " s: " + lastError);
            }
        }
        return longestGapNanos.getAndSet(0) / 1e9;
    }

    @Override
    public void close() {
        stopping = true;
    }
}
