package io.coppice.coordinator.wire;

import io.coppice.cluster.client.PeriodicTask;
import io.coppice.coordinator.session.Sessions;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.transport.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The socket that clients connect to. It is bound first, so that a port in use is found at once, and
/// answers "starting up" until [#serve].
public final class WireServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WireServer.class);

    /// Parsing and planning recurse once or more for each level of a nested expression.
    private static final long STACK_BYTES = 16 << 20;

    /// For those who are logging in, cancelling or being told that the server is full.
    private static final int SPARE_SOCKETS = 200;

    private static final int BACKLOG = 4096;
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(50);
    private static final Duration TIME_FOR_LAST_WORDS = Duration.ofSeconds(1);

    private final ThreadFactory threads =
            Thread.ofPlatform().name("session-", 1).daemon().stackSize(STACK_BYTES).factory();
    private final CompletableFuture<Sessions> sessions = new CompletableFuture<>();
    private final Map<ClientConnection, Thread> connections = new ConcurrentHashMap<>();
    private final ClientAccess access;
    private final ServerSettings settings;
    private final Listener listener = new Listener();
    private final PeriodicTask watch;

    private static final class Listener extends ServerSocket {
        Listener() throws IOException {}

        @Override
        public ClientSocket accept() throws IOException {
            ClientSocket socket = new ClientSocket();
            implAccept(socket);
            return socket;
        }
    }

    public WireServer(ClientAccess access, ServerSettings settings) throws IOException {
        this.access = access;
        this.settings = settings;
        Address address = access.address();
        try {
            listener.setReuseAddress(true);
            listener.bind(new InetSocketAddress(address.host(), address.port()), BACKLOG);
        } catch (IOException e) {
            listener.close();
            throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
        }
        watch =
                PeriodicTask.onOwnThread(
                        WATCH_INTERVAL,
                        "wire-watch",
                        () -> connections.keySet().forEach(ClientConnection::watch));
        Thread.ofPlatform().name("wire").daemon().start(this::acceptAll);
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                admit(listener.accept());
            } catch (IOException | OutOfMemoryError e) {
                if (!listener.isClosed()) {
                    LOG.warn("A connection could not be accepted: {}", e.toString());
                    LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
                }
            }
        }
    }

    private void admit(ClientSocket socket) {
        if (connections.size() >= settings.maxConnections() + SPARE_SOCKETS) {
            socket.close();
            return;
        }
        ClientConnection connection =
                new ClientConnection(socket, access, settings.loginTime(), sessions);
        try {
            Thread thread =
                    threads.newThread(
                            () -> {
                                try (socket) {
                                    connection.run();
                                } finally {
                                    connections.remove(connection);
                                }
                            });
            connections.put(connection, thread);
            thread.start();
        } catch (OutOfMemoryError noThread) {
            connections.remove(connection);
            socket.close();
            throw noThread;
        }
    }

    /// Where clients connect, given a name for this machine in case it listens on all its addresses.
    public Address address(String ownHost) {
        return new Address(
                listener.getInetAddress().isAnyLocalAddress() ? ownHost : access.address().host(),
                port());
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void serve(Sessions ready) {
        sessions.complete(ready);
    }

    @Override
    public void close() {
        try {
            listener.close();
            connections.keySet().forEach(ClientConnection::hangUp);
            long deadline = System.nanoTime() + TIME_FOR_LAST_WORDS.toNanos();
            for (Thread thread : connections.values()) {
                thread.join(
                        Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())));
            }
        } catch (IOException | InterruptedException e) {
            LOG.debug("Clients lose their connections without a last word", e);
        } finally {
            watch.stop();
            connections.keySet().forEach(ClientConnection::drop);
        }
    }
}
