package io.coppice.engine.spill;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/// The heap that the operators of all queries in one JVM may hold.
public final class MemoryBudget {
    /// The rest is for batches in flight, growing arrays, loads and the collector's room to work.
    public static final MemoryBudget OF_THIS_JVM =
            new MemoryBudget(Runtime.getRuntime().maxMemory() * 3 / 10);

    private static final Duration ADMISSION_POLL = Duration.ofMillis(10);

    private final long limitBytes;
    private final AtomicLong reservedBytes = new AtomicLong();

    public MemoryBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long reservedBytes() {
        return reservedBytes.get();
    }

    /// Holds a new query back while the budget is spent.
    ///
    /// @param checkCancelled throws to end the wait
    public void awaitRoom(Runnable checkCancelled) {
        while (reservedBytes.get() > limitBytes) {
            checkCancelled.run();
            LockSupport.parkNanos(ADMISSION_POLL.toNanos());
        }
    }

    /// Changes the total, unless that would raise it above `ceiling`.
    boolean tryAdd(long bytes, long ceiling) {
        if (reservedBytes.addAndGet(bytes) > ceiling && bytes > 0) {
            reservedBytes.addAndGet(-bytes);
            return false;
        }
        return true;
    }
}
