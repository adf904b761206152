package io.coppice.coordinator.session;

import io.coppice.coordinator.settings.Settings;
import io.coppice.engine.error.SqlError;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Notices and warnings on their way to a client. Running statements add to them from any thread.
final class Notices {
    private record Notice(Severity severity, SqlError message) {}

    private final Queue<Notice> waiting = new ConcurrentLinkedQueue<>();

    void add(Severity severity, SqlError message) {
        waiting.add(new Notice(severity, message));
    }

    /// Hands on those of an attempt that will not be repeated.
    void moveTo(Notices other) {
        for (Notice notice = waiting.poll(); notice != null; notice = waiting.poll()) {
            other.waiting.add(notice);
        }
    }

    /// Only the session's own thread may call it.
    void send(ClientChannel client, Settings settings) {
        for (Notice notice = waiting.poll(); notice != null; notice = waiting.poll()) {
            if (notice.severity().isShownUnder(settings)) {
                client.report(notice.severity(), notice.message());
            }
        }
    }
}
