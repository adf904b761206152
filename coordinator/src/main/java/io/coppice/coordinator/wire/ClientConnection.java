package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.Session;
import io.coppice.coordinator.session.Sessions;
import io.coppice.coordinator.session.Severity;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.JsonWriter;
import io.coppice.transport.Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One connection, from its first message to its last. It runs on a thread of its own.
final class ClientConnection implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);
    private static final int CANCEL_REQUEST = 80877102;
    private static final int MAJOR_VERSION = 3;

    private final ClientSocket socket;
    private final MessageInput input;
    private final MessageOutput output;
    private final ClientAccess access;
    private final CompletableFuture<Sessions> sessions;
    private final long loginDeadline;

    ClientConnection(
            ClientSocket socket,
            ClientAccess access,
            Duration loginTime,
            CompletableFuture<Sessions> sessions) {
        this.socket = socket;
        this.access = access;
        this.sessions = sessions;
        input = new MessageInput(socket, access.tls());
        output = new MessageOutput(socket);
        loginDeadline = System.nanoTime() + loginTime.toNanos();
    }

    @Override
    public void run() {
        try {
            greet(nextOfLogin());
        } catch (RuntimeException | Error failure) {
            SqlError error = SqlError.from(failure);
            if (error.state() == SqlState.INTERNAL_ERROR) {
                LOG.error("A connection failed", failure);
            } else if (error.state() == SqlState.INVALID_PASSWORD) {
                LOG.warn(
                        "Refused {}: {}",
                        socket.getRemoteSocketAddress(),
                        JsonWriter.quote(error.report().message()));
            }
            output.report(Severity.FATAL, error);
        } finally {
            output.close();
        }
    }

    /// The server's timer calls this.
    void watch() {
        input.watch();
        output.watch();
    }

    /// Lets the connection's thread say why it ends.
    void hangUp() {
        input.end();
        output.stopWaiting();
    }

    void drop() {
        socket.close();
    }

    private void greet(Message first) {
        if (first.type() != Message.STARTUP) {
            return;
        }
        int code = first.int32();
        if (code == CANCEL_REQUEST) {
            ready().cancel(first.int32(), first.int32());
        } else {
            serve(negotiate(code >>> Short.SIZE, code & 0xFFFF, first));
        }
    }

    private Startup negotiate(int major, int minor, Message message) {
        if (major != MAJOR_VERSION) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "unsupported frontend protocol %d.%d: server supports 3.0",
                    major,
                    minor);
        }
        Startup startup = Startup.read(message);
        if (minor > 0 || !startup.unknownOptions().isEmpty()) {
            output.send(
                    'v',
                    out -> {
                        out.writeInt(MAJOR_VERSION << Short.SIZE)
                                .writeInt(startup.unknownOptions().size());
                        startup.unknownOptions().forEach(name -> MessageOutput.string(out, name));
                    });
        }
        return startup;
    }

    private void serve(Startup startup) {
        Sessions server = ready();
        RemoteClient client =
                new RemoteClient(
                        input,
                        output,
                        numeric(socket.getRemoteSocketAddress()),
                        numeric(socket.getLocalSocketAddress()),
                        socket.isProtected());
        new Login(access, socket, this::nextOfLogin, output)
                .check(startup.user(), server.verifierOf(startup.user()));
        input.trust();
        try (Session session =
                server.open(startup.user(), startup.database(), startup.settings(), client)) {
            input.onVanish(() -> session.terminate(RemoteClient.lost()));
            output.send('K', out -> out.writeInt(session.id()).writeInt(session.secret()));
            output.parameterStatus("coppice.coordinators", server.coordinators());
            new MessageLoop(input, output, session).run();
        }
    }

    private Message nextOfLogin() {
        Message message =
                input.take(
                        Math.max(
                                1,
                                TimeUnit.NANOSECONDS.toMillis(loginDeadline - System.nanoTime())));
        if (message == null) {
            throw SqlError.of(SqlState.QUERY_CANCELED, "canceling authentication due to timeout")
                    .hint("The server's authentication_timeout limits the time to log in.");
        }
        return message;
    }

    private Sessions ready() {
        if (!sessions.isDone()) {
            throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "the database system is starting up");
        }
        return sessions.join();
    }

    private static Address numeric(SocketAddress end) {
        InetSocketAddress socket = (InetSocketAddress) end;
        return new Address(
                socket.getAddress().getHostAddress().replaceFirst("%.*", ""), socket.getPort());
    }
}
