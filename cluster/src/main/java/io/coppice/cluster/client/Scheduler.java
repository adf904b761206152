package io.coppice.cluster.client;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/// The clock and the threads of leases, commits, retries and recovery. A test passes one that runs
/// each task at once and moves the time by hand.
public interface Scheduler extends Executor {
    Scheduler SYSTEM =
            new Scheduler() {
                @Override
                public long nanos() {
                    return System.nanoTime();
                }

                @Override
                public void sleep(Duration time) {
                    LockSupport.parkNanos(time.toNanos());
                }

                @Override
                public void execute(Runnable task) {
                    Thread.startVirtualThread(task);
                }
            };

    /// Only the difference of two readings means anything.
    long nanos();

    /// May return early.
    void sleep(Duration time);

    /// The reading that [#nanos] will give after some time.
    default long after(Duration time) {
        return nanos() + time.toNanos();
    }

    default boolean hasPassed(long deadlineNanos) {
        return nanos() - deadlineNanos > 0;
    }
}
