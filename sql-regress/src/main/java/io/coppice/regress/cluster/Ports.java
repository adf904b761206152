package io.coppice.regress.cluster;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/// Finds ports for nodes, which must keep theirs across restarts.
public final class Ports {
    /// Below the range from which systems give out ports, so that no connection takes one meanwhile.
    private static final int FIRST = 7600;

    private static final int COUNT = 400;
    private static final int RUN = 4;

    /// Processes start at different places, so that two at once seldom meet.
    private static final AtomicInteger NEXT =
            new AtomicInteger((int) (ProcessHandle.current().pid() * 37 % COUNT));

    private Ports() {}

    /// The first of three free ports in a row: for requests, for replication and for clients.
    public static int takeThree() throws IOException {
        for (int attempt = 0; attempt < COUNT / RUN; attempt++) {
            int port = FIRST + NEXT.getAndIncrement() * RUN % COUNT;
            try (ServerSocket _ = bind(port);
                    ServerSocket _ = bind(port + 1);
                    ServerSocket _ = bind(port + 2)) {
                return port;
            } catch (BindException _) {
                // Taken, so try the next.
            }
        }
        throw new IOException("no ports are free from " + FIRST + " to " + (FIRST + COUNT));
    }

    private static ServerSocket bind(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }
}
