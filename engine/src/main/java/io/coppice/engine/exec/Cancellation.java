package io.coppice.engine.exec;

import io.coppice.engine.error.SqlError;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/// Stops a statement by flag. Interrupts are never used, as they close shared file channels.
public final class Cancellation {
    private final CompletableFuture<SqlError.Report> reason = new CompletableFuture<>();

    /// The first reason given is the one reported.
    public void cancel(SqlError error) {
        reason.complete(error.report());
    }

    public boolean isCancelled() {
        return reason.isDone();
    }

    /// Throws the reason, if there is one.
    public void check() {
        if (reason.isDone()) {
            throw reason.join().toError();
        }
    }

    /// Runs `action` on cancellation, or now if that has happened: a way to wake a waiting thread.
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the action.
    public void onCancel(Consumer<SqlError> action) {
        reason.thenAccept(report -> action.accept(report.toError()));
    }

    /// [#onCancel] until the result is closed, for a statement that may run millions of others.
    public Subscription subscribe(Consumer<SqlError> action) {
        CompletableFuture<SqlError.Report> closed = new CompletableFuture<>();
        // Unlike a plain dependent, this one is unlinked from `reason` when the other side
        // completes.
        var _ =
                CompletableFuture.anyOf(reason, closed)
                        .thenAccept(
                                first -> {
                                    if (first instanceof SqlError.Report report) {
                                        action.accept(report.toError());
                                    }
                                });
        return () -> closed.complete(null);
    }

    public interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    /// Waits for `future`, or throws as soon as this is cancelled.
    public <T> T await(CompletableFuture<T> future) {
        try {
            if (!future.isDone()) {
                CompletableFuture.anyOf(future, reason).join();
                check();
            }
            return future.join();
        } catch (CompletionException e) {
            throw SqlError.from(e);
        }
    }

    /// Waits for `future` with no timer's thread to wake, and returns whether it has completed in time.
    public boolean await(CompletableFuture<?> future, Duration patience) {
        try {
            CompletableFuture.anyOf(future, reason).get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException _) {
            return false;
        } catch (ExecutionException | InterruptedException e) {
            throw SqlError.from(e);
        }
        if (!future.isDone()) {
            check();
        }
        return true;
    }
}
