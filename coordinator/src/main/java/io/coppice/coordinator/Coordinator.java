package io.coppice.coordinator;

import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.DiskReserve;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.login.Passwords;
import io.coppice.coordinator.migration.StartupMigration;
import io.coppice.coordinator.session.Sessions;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.coordinator.txn.Transactions;
import io.coppice.coordinator.wire.ClientAccess;
import io.coppice.coordinator.wire.WireServer;
import io.coppice.planner.Planner;
import io.coppice.transport.Address;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/// One coordinator: its part of the cluster, its sessions and the socket that clients connect to.
public final class Coordinator implements AutoCloseable {
    /// How clients are served.
    public record Service(ClientAccess access, ServerSettings settings, MeterRegistry meters) {
        public static Service plain(Address clients) {
            return new Service(
                    new ClientAccess(clients, null, null),
                    ServerSettings.DEFAULTS,
                    new CompositeMeterRegistry());
        }
    }

    private final WireServer server;
    private final Cluster cluster;
    private final Transactions transactions;
    private final Sessions sessions;

    /// One that asks for no more than the roles do, with the default settings and no metrics.
    public Coordinator(Cluster.Options options, Address clients) throws IOException {
        this(options, Service.plain(clients));
    }

    /// Takes the port and the data folder. Clients are turned away until [#awaitReady] has
    /// returned.
    ///
    /// @throws IOException with one line for the operator, if the port or the folder is in use
    public Coordinator(Cluster.Options options, Service service) throws IOException {
        server = new WireServer(service.access(), service.settings());
        Thread.ofPlatform().name("warm-up").daemon().start(Planner::warmUp);
        try {
            cluster = new Cluster(options, service.access().adminPassword() != null);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
        transactions = new Transactions(cluster);
        sessions =
                new Sessions(
                        cluster,
                        transactions,
                        cluster.folder().spill(),
                        service.settings(),
                        new Passwords(service.access().adminPassword()),
                        server.address(cluster.address().host()),
                        service.meters());
    }

    public NodeFolder folder() {
        return cluster.folder();
    }

    /// Where datanodes join.

    public Address nodeAddress() {
        return cluster.address();
    }

    public DiskReserve disk() {
        return cluster.folder().disk();
    }

    public int port() {
        return server.port();
    }

    /// Waits until enough datanodes have joined, then serves clients.
    public void awaitReady() {
        cluster.awaitReady();
        transactions.awaitLease();
        new StartupMigration(cluster, transactions).run();
        server.serve(sessions);
        sessions.startRetention();
    }

    /// Checks that statements can run: the catalog and every replica group have a leader.
    ///
    /// @throws SqlError that says which has none
    public void checkHealth() {
        ClusterClient client = cluster.client();
        client.now();
        cluster.catalog().servingGroups().forEach(client::requireLeader);
    }

    /// See [ClusterClient#termination].
    public CompletableFuture<Boolean> termination() {
        return cluster.client().termination();
    }

    /// See [ClusterClient#fail].
    public void fail(String reason) {
        cluster.client().fail(reason);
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
