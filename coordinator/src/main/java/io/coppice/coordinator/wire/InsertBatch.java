package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.Portal;
import io.coppice.coordinator.session.Prepared;
import io.coppice.coordinator.session.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/// Executions of one INSERT that a client has sent in a row, as a driver's batch does. No answer is owed
/// before Sync or Flush, so they wait here and then run together.
final class InsertBatch {
    private static final int MAX_ROWS = 4096;
    private static final int MAX_BYTES = 8 << 20;

    private final Session session;
    private final MessageOutput output;
    private final List<Portal> portals = new ArrayList<>();

    /// The types of the answers that are owed, in order. `C` stands for the next portal's outcome.
    private final StringBuilder answers = new StringBuilder();

    private long bytes;

    InsertBatch(Session session, MessageOutput output) {
        this.session = session;
        this.output = output;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Two statements of the same text may differ in their types.
    boolean areOf(Prepared statement) {
        return !portals.isEmpty()
                && portals.getFirst().prepared().statement() == statement.statement();
    }

    /// Returns false if the portal must run as usual.
    boolean hold(Portal portal) {
        if (portals.isEmpty()
                ? !session.mayRunInBulk(portal)
                : !areOf(portal.prepared()) || portals.getLast().equals(portal)) {
            return false;
        }
        portals.add(portal);
        answers.append('C');
        if (portals.size() == MAX_ROWS || bytes > MAX_BYTES) {
            run();
        }
        return true;
    }

    /// Sends an answer without a body, after those that are owed.
    void answer(char type, Message cause) {
        if (portals.isEmpty()) {
            output.send(type);
        } else {
            answers.append(type);
            bytes += cause.body().length;
        }
    }

    void run() {
        if (portals.isEmpty()) {
            return;
        }
        try {
            boolean done = portals.size() > 1 && session.runInBulk(portals);
            Iterator<Portal> next = portals.iterator();
            for (char type : answers.toString().toCharArray()) {
                if (type == 'C') {
                    output.commandComplete(done ? "INSERT 0 1" : runAlone(next.next()));
                } else {
                    output.send(type);
                }
            }
        } finally {
            portals.clear();
            answers.setLength(0);
            bytes = 0;
        }
    }

    private String runAlone(Portal portal) {
        return session.execute(portal, 0, (_, _) -> _ -> {}).orElseThrow();
    }
}
