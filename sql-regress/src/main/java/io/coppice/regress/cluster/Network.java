package io.coppice.regress.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/// Carries the traffic between nodes, so that any link can be cut while clients still reach both ends.
///
/// Each node gets a hosts file of its own. In that of node i, node j has the address `127.1.i.j`,
/// where a relay passes bytes on to `127.1.j.j`. It needs all of 127/8 on loopback, as Linux has it.
final class Network implements AutoCloseable {
    private record Link(int from, int to) {}

    private final int size;
    private final Set<Link> cut = ConcurrentHashMap.newKeySet();
    private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();

    /// @param size the nodes are numbered from one to this
    Network(int size) {
        this.size = size;
    }

    static String hostOf(int node) {
        return "node" + node + ".test";
    }

    /// Sets up the ways to a node, and returns the option that its JVM needs.
    String attach(int node, int port, Path folder) throws IOException {
        StringBuilder hosts =
                new StringBuilder(
                        "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName() + "\n");
        for (int other = 1; other <= size; other++) {
            hosts.append(address(node, other)).append(' ').append(hostOf(other)).append('\n');
            if (other != node) {
                listen(new Link(other, node), port);
                listen(new Link(other, node), port + 1);
            }
        }
        return "-Djdk.net.hosts.file=" + Files.writeString(folder.resolve("hosts-" + node), hosts);
    }

    /// From now on nothing passes between two nodes, and neither is told.
    void cut(int one, int other) {
        cut.add(new Link(one, other));
        cut.add(new Link(other, one));
    }

    /// What was held back arrives late, on the connections that have not been given up.
    void heal() {
        cut.clear();
    }

    private static String address(int from, int to) {
        return "127.1." + from + "." + to;
    }

    private void listen(Link link, int port) throws IOException {
        ServerSocket listener =
                new ServerSocket(port, 50, InetAddress.getByName(address(link.from(), link.to())));
        sockets.add(listener);
        Thread.startVirtualThread(
                () -> {
                    try {
                        while (true) {
                            Socket caller = listener.accept();
                            Thread.startVirtualThread(() -> relay(link, caller, port));
                        }
                    } catch (IOException _) {
                        // The network has been closed.
                    }
                });
    }

    private void relay(Link link, Socket caller, int port) {
        sockets.add(caller);
        try (caller) {
            awaitWhole(link);
            try (Socket callee = new Socket(address(link.to(), link.to()), port)) {
                Thread.startVirtualThread(() -> pump(link, callee, caller));
                pump(link, caller, callee);
            }
        } catch (IOException _) {
            // The node is down, which its caller learns from the closed socket.
        } finally {
            sockets.remove(caller);
        }
    }

    private void pump(Link link, Socket from, Socket to) {
        byte[] buffer = new byte[32 << 10];
        try (to) {
            to.setTcpNoDelay(true);
            for (int count = 0; count >= 0; ) {
                to.getOutputStream().write(buffer, 0, count);
                count = from.getInputStream().read(buffer);
                awaitWhole(link);
            }
        } catch (IOException _) {
            // Closing the one end tells the other.
        }
    }

    private void awaitWhole(Link link) {
        while (cut.contains(link)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }

    @Override
    public void close() throws IOException {
        heal();
        for (Closeable socket : sockets) {
            socket.close();
        }
    }
}
