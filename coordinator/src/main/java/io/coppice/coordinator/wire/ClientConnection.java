package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.Session;
import io.coppice.coordinator.session.Sessions;
import io.coppice.coordinator.session.Severity;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One connection, from its first message to its last. It runs on a thread of its own.
final class ClientConnection implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);
    private static final int CANCEL_REQUEST = 80877102;
    private static final int MAJOR_VERSION = 3;
    private static final long STARTUP_TIMEOUT_MILLIS = 60_000;

    private final Inbox inbox;
    private final Outbox outbox;
    private final CompletableFuture<Sessions> sessions;

    ClientConnection(Inbox inbox, Outbox outbox, CompletableFuture<Sessions> sessions) {
        this.inbox = inbox;
        this.outbox = outbox;
        this.sessions = sessions;
    }

    @Override
    public void run() {
        try {
            greet();
        } catch (RuntimeException | Error failure) {
            SqlError error = SqlError.from(failure);
            if (error.state() == SqlState.INTERNAL_ERROR) {
                LOG.error("A connection failed", failure);
            }
            outbox.report(Severity.FATAL, error);
        } finally {
            outbox.close();
        }
    }

    private void greet() {
        Message first = inbox.take(STARTUP_TIMEOUT_MILLIS);
        if (first == null || first.type() != Message.STARTUP) {
            return;
        }
        int code = first.int32();
        switch (code) {
            case Inbox.SSL_REQUEST, Inbox.GSS_REQUEST -> {
                outbox.refuseEncryption();
                greet();
            }
            case CANCEL_REQUEST -> ready().cancel(first.int32(), first.int32());
            default -> serve(code >>> Short.SIZE, code & 0xFFFF, first);
        }
    }

    private void serve(int major, int minor, Message message) {
        if (major != MAJOR_VERSION) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "unsupported frontend protocol %d.%d: server supports 3.0",
                    major,
                    minor);
        }
        Startup startup = Startup.read(message);
        if (minor > 0 || !startup.unknownOptions().isEmpty()) {
            outbox.send(
                    'v',
                    out -> {
                        out.writeInt(MAJOR_VERSION << Short.SIZE)
                                .writeInt(startup.unknownOptions().size());
                        startup.unknownOptions().forEach(name -> Outbox.string(out, name));
                    });
        }
        outbox.send('R', out -> out.writeInt(0));
        RemoteClient client = new RemoteClient(inbox, outbox);
        try (Session session =
                ready().open(startup.user(), startup.database(), startup.settings(), client)) {
            inbox.onVanish(() -> session.terminate(RemoteClient.lost()));
            outbox.send('K', out -> out.writeInt(session.id()).writeInt(session.secret()));
            new Conversation(inbox, outbox, session).run();
        }
    }

    private Sessions ready() {
        if (!sessions.isDone()) {
            throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "the database system is starting up");
        }
        return sessions.join();
    }
}
