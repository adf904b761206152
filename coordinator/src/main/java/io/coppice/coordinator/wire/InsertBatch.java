package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.Execution;
import io.coppice.coordinator.session.Portal;
import io.coppice.coordinator.session.Prepared;
import io.coppice.coordinator.session.ResultReceiver;
import io.coppice.coordinator.session.Session;
import java.util.ArrayList;
import java.util.List;

/// Executions of one INSERT that a client has sent in a row, as a driver's batch does. No answer is owed
/// before Sync or Flush, so they wait here and then run together.
final class InsertBatch {
    private static final int MAX_ROWS = 4096;
    private static final int MAX_BYTES = 8 << 20;

    private final Session session;
    private final MessageOutput output;
    private final List<Execution> executions = new ArrayList<>();

    /// The answers that are owed after the last execution's.
    private final List<Runnable> owed = new ArrayList<>();

    private long bytes;

    InsertBatch(Session session, MessageOutput output) {
        this.session = session;
        this.output = output;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Two statements of the same text may differ in their types.
    boolean areOf(Prepared statement) {
        return !executions.isEmpty()
                && executions.getFirst().portal().prepared().statement() == statement.statement();
    }

    /// Whether a statement can be bound while these wait.
    boolean admits(Prepared statement) {
        return areOf(statement)
                && (executions.size() > 1 || session.isIndependent(executions.getFirst().portal()));
    }

    /// Returns false if the portal must run as usual.
    boolean hold(Portal portal, ResultReceiver receiver) {
        if (executions.isEmpty()
                ? !session.mayRunInBulk(portal)
                : !areOf(portal.prepared()) || executions.getLast().portal().equals(portal)) {
            return false;
        }
        List<Runnable> earlier = List.copyOf(owed);
        owed.clear();
        executions.add(new Execution(portal, () -> earlier.forEach(Runnable::run), receiver));
        if (executions.size() == MAX_ROWS || bytes > MAX_BYTES) {
            run();
        }
        return true;
    }

    /// Sends an answer after those that are owed.
    void answer(Message cause, Runnable send) {
        if (executions.isEmpty()) {
            send.run();
        } else {
            owed.add(send);
            bytes += cause.body().length;
        }
    }

    void run() {
        if (executions.isEmpty()) {
            return;
        }
        try {
            session.runInBulk(executions, output::commandComplete);
            owed.forEach(Runnable::run);
        } finally {
            executions.clear();
            owed.clear();
            bytes = 0;
        }
    }
}
