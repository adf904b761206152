package io.coppice.coordinator.session;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.exec.Cancellation;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A query that runs on another thread, but only while its session waits for it. The two take turns,
/// so the transaction is still used by one thread at a time.
final class PausableQuery implements AutoCloseable {
    private final Semaphore queryTurn = new Semaphore(0);
    private final Semaphore sessionTurn = new Semaphore(0);
    private final Cancellation cancellation = new Cancellation();
    private volatile @Nullable Cancellation waiter;
    private @Nullable SqlError failure;
    private boolean finished;
    private boolean closed;
    private final long startNanos = System.nanoTime();
    private long pausedNanos;

    /// Nothing runs until the first [#resume].
    PausableQuery(java.util.concurrent.Executor threads, Consumer<PausableQuery> query) {
        threads.execute(
                () -> {
                    queryTurn.acquireUninterruptibly();
                    try {
                        query.accept(this);
                    } catch (RuntimeException | Error e) {
                        failure = SqlError.from(e);
                    }
                    finished = true;
                    sessionTurn.release();
                });
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /// The query's side: hands the turn back, and tells whether to go on.
    boolean pause() {
        if (!closed) {
            long start = System.nanoTime();
            sessionTurn.release();
            queryTurn.acquireUninterruptibly();
            pausedNanos += System.nanoTime() - start;
        }
        return !closed;
    }

    /// The query's side: how long it has had the turn.
    long workedNanos() {
        return System.nanoTime() - startNanos - pausedNanos;
    }

    /// The session's side: lets the query run to its next pause. Returns false once it has ended.
    ///
    /// @param statement the one that is waiting, whose cancellation the query shares meanwhile
    boolean resume(Cancellation statement) {
        if (!finished) {
            if (!statement.equals(waiter)) {
                waiter = statement;
                statement.onCancel(cancellation::cancel);
            }
            takeTurn();
        }
        if (failure != null) {
            throw failure;
        }
        return !finished;
    }

    @Override
    public void close() {
        closed = true;
        if (!finished) {
            takeTurn();
        }
    }

    private void takeTurn() {
        queryTurn.release();
        sessionTurn.acquireUninterruptibly();
    }
}
