package io.coppice.coordinator;

import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.planner.Planner;
import io.coppice.coordinator.session.Sessions;
import io.coppice.coordinator.txn.Transactions;
import io.coppice.coordinator.wire.WireServer;
import io.coppice.transport.Address;
import java.io.IOException;
import java.nio.file.Files;

/// One coordinator: its part of the cluster, its sessions and the socket that clients connect to.
public final class Coordinator implements AutoCloseable {
    private final WireServer server;
    private final Cluster cluster;
    private final Transactions transactions;
    private final Sessions sessions;

    /// Takes the port and the data folder. Clients are turned away until [#awaitReady] has returned.
    ///
    /// @param clients where to listen for them; port zero is any free port
    /// @throws IOException with one line for the operator, if the port or the folder is in use
    public Coordinator(Cluster.Options options, Address clients) throws IOException {
        server = new WireServer(clients);
        Thread.ofPlatform().name("warm-up").daemon().start(Planner::warmUp);
        try {
            cluster = new Cluster(options);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
        transactions = new Transactions(cluster);
        sessions =
                new Sessions(
                        cluster,
                        transactions,
                        Files.createDirectories(options.folder().resolve("spill")));
    }

    /// Where datanodes join.
    public Address nodeAddress() {
        return cluster.address();
    }

    public int port() {
        return server.port();
    }

    /// Waits until enough datanodes have joined, then serves clients.
    public void awaitReady() {
        cluster.awaitReady();
        server.serve(sessions);
    }

    /// Ends the sessions, whose rollbacks need the datanodes, so call it before stopping those.
    public void stopServing() {
        sessions.close();
        server.close();
        transactions.close();
    }

    @Override
    public void close() throws IOException {
        cluster.close();
    }
}
