package io.coppice.coordinator.session;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.types.Times;
import io.coppice.sql.parser.Redaction;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What a session is running or last ran, and the ways to stop it. The session's thread drives it; any
/// may look, cancel or terminate.
final class RunningStatement {
    private static final int MAX_SHOWN_CHARACTERS = 4000;

    private final ScheduledExecutorService timers;
    private volatile Cancellation cancellation = new Cancellation();
    private volatile @Nullable SqlError termination;
    private volatile long arrivalTime;
    private volatile long idleSince = Times.now();
    private volatile String text = "";
    private volatile boolean active;

    RunningStatement(ScheduledExecutorService timers) {
        this.timers = timers;
    }

    /// Notes that a message about a statement has come, and returns the time.
    long arrive() {
        long now = Times.now();
        arrivalTime = now;
        return now;
    }

    /// @param timeoutMillis zero for none
    <T> T run(String statementText, long timeoutMillis, Supplier<T> work) {
        Cancellation own = new Cancellation();
        cancellation = own;
        checkAlive();
        text = statementText;
        active = true;
        Future<?> timer =
                timeoutMillis == 0
                        ? null
                        : timers.schedule(
                                () -> own.cancel(canceled("statement timeout")),
                                timeoutMillis,
                                TimeUnit.MILLISECONDS);
        try {
            return work.get();
        } finally {
            idleSince = Times.now();
            active = false;
            if (timer != null) {
                timer.cancel(false);
            }
        }
    }

    /// Keeps a cancellation that came too late for its statement from what follows.
    void forgetCancellation() {
        cancellation = new Cancellation();
    }

    Cancellation cancellation() {
        return cancellation;
    }

    void cancel() {
        if (active) {
            cancellation.cancel(canceled("user request"));
        }
    }

    /// Stops this statement and every later one.
    void terminate(SqlError reason) {
        termination = reason;
        cancellation.cancel(reason);
    }

    void checkAlive() {
        SqlError reason = termination;
        if (reason != null) {
            throw reason;
        }
    }

    boolean isActive() {
        return active;
    }

    long arrivalTime() {
        return arrivalTime;
    }

    long stateChangeTime() {
        return active ? arrivalTime : idleSince;
    }

    /// As other sessions may see it.
    String shownText() {
        String shown = Redaction.withoutPasswords(text);
        return shown.substring(0, Math.min(shown.length(), MAX_SHOWN_CHARACTERS));
    }

    private static SqlError canceled(String cause) {
        return SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to %s", cause);
    }
}
