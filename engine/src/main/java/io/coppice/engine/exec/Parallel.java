package io.coppice.engine.exec;

import io.coppice.engine.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/// Runs jobs at once on virtual threads, whose scheduler is the one pool sized to the cores.
public final class Parallel {
    /// Jobs that take less than this together gain nothing from other threads.
    public static final long SHORT_NANOS = 1_000_000;

    private Parallel() {}

    /// [#run] for jobs that are likely to be short and do not wait for each other. They take turns on this
    /// thread, until they prove to be long.
    public static void runInTurn(int count, IntConsumer job, Cancellation cancellation) {
        long start = System.nanoTime();
        int next = 0;
        while (next < count - 1 && System.nanoTime() - start < SHORT_NANOS) {
            job.accept(next++);
        }
        int first = next;
        run(count - first, index -> job.accept(first + index), cancellation);
    }

    /// Runs `count` jobs, the first on this thread, and returns only when all have ended. A failure
    /// cancels the others, and the first reason for cancelling is thrown.
    public static void run(int count, IntConsumer job, Cancellation cancellation) {
        AtomicInteger succeeded = new AtomicInteger();
        IntFunction<Runnable> counted =
                index ->
                        () -> {
                            job.accept(index);
                            succeeded.incrementAndGet();
                        };
        List<CompletableFuture<Void>> others = new ArrayList<>();
        for (int index = 1; index < count; index++) {
            others.add(start(counted.apply(index), cancellation));
        }
        if (count > 0) {
            runGuarded(counted.apply(0), cancellation);
        }
        others.forEach(CompletableFuture::join);
        if (succeeded.get() < count) {
            cancellation.check();
        }
    }

    /// Starts a job whose failure goes to `cancellation`, never to the future.
    public static CompletableFuture<Void> start(Runnable job, Cancellation cancellation) {
        return CompletableFuture.runAsync(
                () -> runGuarded(job, cancellation), Thread::startVirtualThread);
    }

    /// Completes when all the jobs have ended, with those that any of them adds to the list before its own end.
    public static CompletableFuture<Void> allOf(List<CompletableFuture<Void>> jobs) {
        CompletableFuture<?>[] known = jobs.toArray(CompletableFuture[]::new);
        return CompletableFuture.allOf(known)
                .thenCompose(
                        _ ->
                                jobs.size() > known.length
                                        ? allOf(jobs)
                                        : CompletableFuture.completedFuture(null));
    }

    private static void runGuarded(Runnable job, Cancellation cancellation) {
        try {
            job.run();
        } catch (RuntimeException | Error e) {
            cancellation.cancel(SqlError.from(e));
        }
    }
}
