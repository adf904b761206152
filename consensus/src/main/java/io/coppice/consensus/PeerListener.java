package io.coppice.consensus;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A node's replication port. Each caller gets a thread, which reads its calls and passes them on.
final class PeerListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerListener.class);
    private static final int BACKLOG = 1024;
    private static final Duration TIME_TO_GREET = Duration.ofSeconds(10);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    private final ServerSocket port = new ServerSocket();
    private final Set<Socket> callers = ConcurrentHashMap.newKeySet();
    private final @Nullable PeerTls tls;
    private final PeerService service;
    private final Thread acceptor;

    PeerListener(InetSocketAddress address, @Nullable PeerTls tls, PeerService service)
            throws IOException {
        this.tls = tls;
        this.service = service;
        try {
            port.bind(address, BACKLOG);
        } catch (IOException e) {
            port.close();
            throw e;
        }
        acceptor = Thread.ofPlatform().daemon().name("replication-port").start(this::accept);
    }

    private void accept() {
        while (!port.isClosed()) {
            try {
                Socket caller = port.accept();
                callers.add(caller);
                Thread.startVirtualThread(() -> admit(caller));
            } catch (IOException e) {
                if (!port.isClosed()) {
                    LOG.debug("A caller could not be accepted", e);
                    LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
                }
            }
        }
    }

    /// A replica gets a platform thread: its calls write files, and must not queue behind queries.
    private void admit(Socket caller) {
        CompletableFuture<Boolean> admitted = new CompletableFuture<>();
        var _ =
                admitted.completeOnTimeout(false, TIME_TO_GREET.toMillis(), TimeUnit.MILLISECONDS)
                        .thenAccept(
                                inTime -> {
                                    if (!inTime) {
                                        dismiss(caller);
                                    }
                                });
        try {
            PeerConnection connection = PeerConnection.answer(caller, tls);
            Thread.ofPlatform().daemon().name("replication").start(() -> serve(caller, connection));
            admitted.complete(true);
        } catch (IOException e) {
            LOG.debug("A caller was turned away", e);
        } finally {
            admitted.complete(false);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is sent to the caller.
    private void serve(Socket caller, PeerConnection connection) {
        try {
            while (true) {
                PeerConnection.Frame call = connection.receive(LONGEST_SILENCE);
                service.answer(call)
                        .whenComplete(
                                (reply, failure) -> reply(connection, call.kind(), reply, failure));
            }
        } catch (IOException e) {
            LOG.debug("A caller has gone", e);
        } finally {
            dismiss(caller);
        }
    }

    /// A reply is small, and its caller has read all earlier ones, so this never waits.
    private static void reply(
            PeerConnection connection,
            PeerConnection.Kind kind,
            MessageLite reply,
            @Nullable Throwable failure) {
        try {
            if (failure == null) {
                connection.send(kind, reply);
            } else {
                connection.sendFailure(failure);
            }
        } catch (IOException _) {
            connection.close();
        }
    }

    private void dismiss(Socket caller) {
        callers.remove(caller);
        PeerConnection.close(caller);
    }

    @Override
    public void close() throws IOException {
        port.close();
        try {
            acceptor.join(); // The port is free only once it has left its wait.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        callers.forEach(this::dismiss);
    }
}
