package io.coppice.engine.exec;

import io.coppice.engine.error.SqlError;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/// Runs jobs at once on virtual threads, whose scheduler is the one pool sized to the cores.
public final class Parallel {
    private Parallel() {}

    /// Runs the first job on this thread, and returns only when all have ended. A failure cancels
    /// the others, and the first reason for cancelling is thrown.
    public static void run(List<Runnable> jobs, Cancellation cancellation) {
        AtomicBoolean failed = new AtomicBoolean();
        Consumer<Runnable> guarded =
                job -> {
                    try {
                        job.run();
                    } catch (RuntimeException | Error e) {
                        failed.set(true);
                        cancellation.cancel(SqlError.from(e));
                    }
                };
        List<CompletableFuture<Void>> others =
                jobs.stream()
                        .skip(1)
                        .map(
                                job ->
                                        CompletableFuture.runAsync(
                                                () -> guarded.accept(job),
                                                Thread::startVirtualThread))
                        .toList();
        jobs.stream().findFirst().ifPresent(guarded);
        others.forEach(CompletableFuture::join);
        if (failed.get()) {
            cancellation.check();
        }
    }
}
