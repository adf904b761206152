package io.coppice.cluster.client;

import io.coppice.consensus.NotLeader;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Work that is repeated in the background until it is closed. A round that fails is logged, and the
/// next one runs as usual.
public final class PeriodicTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTask.class);

    private final String name;
    private final Thread thread;
    private volatile boolean closed;

    private PeriodicTask(Thread.Builder threads, String name, Duration interval, Runnable round) {
        this.name = name;
        this.thread = threads.name(name).unstarted(() -> repeat(interval, round));
    }

    /// For work that mostly waits for other nodes.
    public static PeriodicTask every(Duration interval, String name, Runnable round) {
        return new PeriodicTask(Thread.ofVirtual(), name, interval, round).start();
    }

    /// For work that computes or blocks in native code, and so would hold on to a carrier thread.
    public static PeriodicTask onOwnThread(Duration interval, String name, Runnable round) {
        return new PeriodicTask(Thread.ofPlatform().daemon(), name, interval, round).start();
    }

    private PeriodicTask start() {
        thread.start();
        return this;
    }

    private void repeat(Duration interval, Runnable round) {
        while (!closed) {
            try {
                round.run();
            } catch (RuntimeException | Error e) {
                if (closed || isPassing(e)) {
                    LOG.debug("A round of {} was cut short", name, e);
                } else {
                    LOG.warn("A round of {} failed", name, e);
                }
            }
            if (!closed) {
                LockSupport.parkNanos(interval.toNanos());
            }
        }
    }

    /// Nodes come and go, and leaders change.
    private static boolean isPassing(Throwable failure) {
        return failure instanceof NotLeader
                || (failure instanceof SqlError error
                        && (ClusterClient.wasNotCarriedOut(error)
                                || ClusterClient.mayHaveBeenCarriedOut(error)
                                || error.state() == SqlState.CANNOT_CONNECT_NOW
                                || error.state() == SqlState.ADMIN_SHUTDOWN));
    }

    /// Starts the next round without waiting for the interval.
    public void wake() {
        LockSupport.unpark(thread);
    }

    /// Lets no further round begin.
    public void stop() {
        closed = true;
        wake();
    }

    /// [#stop], and waits for the round that is under way.

    @Override
    public void close() {
        closed = true;
        try {
            do {
                wake();
            } while (!thread.join(Duration.ofMillis(10)));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
