package io.coppice.coordinator.txn;

import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.lease.CoordinatorLease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// Runs each task on the caller's thread. Time passes only when someone sleeps or a test says so.
final class ManualClock implements Scheduler {
    private final List<Runnable> rounds = new ArrayList<>();
    private volatile long nanos;
    private long nextRound = CoordinatorLease.ROUND.toNanos();
    private boolean inRound;

    /// Stands for the background work that goes on while a caller waits.
    void eachRound(Runnable work) {
        rounds.add(work);
    }

    void pass(int seconds) {
        sleep(Duration.ofSeconds(seconds));
    }

    Duration elapsed() {
        return Duration.ofNanos(nanos);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public void sleep(Duration time) {
        long end = nanos + time.toNanos();
        while (!inRound && nextRound <= end) {
            nanos = Math.max(nanos, nextRound);
            nextRound += CoordinatorLease.ROUND.toNanos();
            inRound = true;
            try {
                rounds.forEach(Runnable::run);
            } finally {
                inRound = false;
            }
        }
        nanos = Math.max(nanos, end);
    }

    @Override
    public void execute(Runnable task) {
        task.run();
    }
}
