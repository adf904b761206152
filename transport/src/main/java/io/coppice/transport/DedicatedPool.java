package io.coppice.transport;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The dedicated connections to one node. They are dialled in the background, one for each call that found none free.
final class DedicatedPool {
    static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(DedicatedPool.class);

    /// More calls at once do better on the shared connection, where they share system calls.
    private static final int MAX_CONNECTIONS = 32;

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final Address peer;
    private final @Nullable MutualTls tls;
    private final Set<DedicatedConnection> all = new HashSet<>();

    /// The one that was used last comes last.
    private final ArrayDeque<DedicatedConnection> free = new ArrayDeque<>();

    private int fewestFreeSinceSweep;
    private boolean dialling;
    private boolean closed;

    DedicatedPool(Address peer, @Nullable MutualTls tls) {
        this.peer = peer;
        this.tls = tls;
    }

    /// Null if none is free.
    synchronized @Nullable DedicatedConnection take() {
        DedicatedConnection connection = free.pollLast();
        fewestFreeSinceSweep = Math.min(fewestFreeSinceSweep, free.size());
        if (connection == null && !dialling && !closed && all.size() < MAX_CONNECTIONS) {
            dialling = true;
            Thread.startVirtualThread(this::dial);
        }
        return connection;
    }

    private void dial() {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            giveBack(DedicatedConnection.dial(socket, peer, tls));
        } catch (IOException | RuntimeException e) {
            LOG.debug("No dedicated connection to {}", peer, e);
            DedicatedConnection.close(socket);
            LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
        }
        synchronized (this) {
            dialling = false;
        }
    }

    synchronized void giveBack(DedicatedConnection connection) {
        if (closed) {
            connection.close();
        } else {
            all.add(connection);
            free.addLast(connection);
        }
    }

    /// Whether any call is waiting on one.
    synchronized boolean isBusy() {
        return free.size() < all.size();
    }

    /// Closes those that no call has needed since the last sweep.
    synchronized void sweep() {
        for (; fewestFreeSinceSweep > 0 && !free.isEmpty(); fewestFreeSinceSweep--) {
            all.remove(free.getFirst());
            free.removeFirst().close();
        }
        fewestFreeSinceSweep = free.size();
    }

    /// Fails the calls that are under way.
    synchronized void close() {
        closed = true;
        all.forEach(DedicatedConnection::close);
        all.clear();
        free.clear();
    }
}
