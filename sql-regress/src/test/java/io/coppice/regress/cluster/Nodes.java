package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cluster.client.NodeAccess;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.regress.transactions.Client;
import io.coppice.transport.Address;
import io.coppice.transport.Certificates;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Nodes in this JVM that talk over TCP, each started and stopped by name as an operator would.
final class Nodes implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path folder;
    private final Map<String, Address> addresses = new HashMap<>();
    private final Map<String, Coordinator> coordinators = new ConcurrentHashMap<>();
    private final Map<String, Datanode> datanodes = new ConcurrentHashMap<>();
    Certificates certificates;
    boolean insecure;

    Nodes(Path folder) {
        this.folder = folder;
    }

    Path data(String name) {
        return folder.resolve(name);
    }

    synchronized Address address(String name) throws IOException {
        if (!addresses.containsKey(name)) {
            addresses.put(name, Address.loopback(Ports.takeThree()));
        }
        return addresses.get(name);
    }

    /// Forms a cluster of `coordinator` and the datanodes `datanode-1` and up.
    void start(int datanodeCount, int replicas) throws IOException {
        Coordinator coordinator =
                newCoordinator("coordinator", datanodeCount, replicas, "coordinator");
        for (int number = 1; number <= datanodeCount; number++) {
            startDatanode("datanode-" + number);
        }
        coordinator.awaitReady();
    }

    /// Adds one to the cluster that its peers have.
    Coordinator startCoordinator(String name, String... peers) throws IOException {
        Coordinator coordinator = newCoordinator(name, 1, 1, peers);
        coordinator.awaitReady();
        return coordinator;
    }

    private Coordinator newCoordinator(
            String name, int datanodeCount, int replicas, String... peers) throws IOException {
        List<Address> peerAddresses = new ArrayList<>();
        for (String peer : peers) {
            peerAddresses.add(address(peer));
        }
        coordinators.put(
                name,
                new Coordinator(
                        new Cluster.Options(
                                data(name),
                                address(name),
                                peerAddresses,
                                datanodeCount,
                                replicas,
                                Transport.Mode.TCP,
                                new NodeAccess(certificates, insecure)),
                        Address.loopback(0)));
        return coordinators.get(name);
    }

    Datanode startDatanode(String name) throws IOException {
        datanodes.put(
                name,
                new Datanode(
                        new Datanode.Options(
                                data(name),
                                address(name),
                                coordinators.values().stream()
                                        .map(Coordinator::nodeAddress)
                                        .toList(),
                                Transport.Mode.TCP,
                                new NodeAccess(certificates, insecure))));
        return datanodes.get(name);
    }

    void stop(String name) throws IOException {
        Coordinator coordinator = coordinators.remove(name);
        if (coordinator == null) {
            datanodes.remove(name).close();
        } else {
            coordinator.stopServing();
            coordinator.close();
        }
    }

    int port(String coordinator) {
        return coordinators.get(coordinator).port();
    }

    Client connect() {
        return new Client(port("coordinator"));
    }

    String id(Client client, String name) throws IOException {
        return client.run("SELECT node_id FROM coppice.nodes WHERE port = " + address(name).port());
    }

    /// Waits until a query gives an answer.
    static void await(Client client, String query, String expected) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        String answer = client.attempt(query);
        while (!answer.equals(expected) && System.nanoTime() < deadline) {
            Thread.sleep(100);
            answer = client.attempt(query);
        }
        assertThat(answer).as(query).isEqualTo(expected);
    }

    /// Waits until every replica votes, and there are so many outside the catalog.
    static void awaitReplicas(Client client, int count) throws InterruptedException {
        await(
                client,
                "SELECT count(*), bool_and(state IN ('leader', 'follower')) FROM coppice.replicas WHERE replica_group > 0",
                count + "|t");
    }

    @Override
    public void close() throws IOException {
        coordinators.values().forEach(Coordinator::stopServing);
        datanodes.values().forEach(Datanode::close);
        for (Coordinator coordinator : coordinators.values()) {
            coordinator.close();
        }
    }

    Datanode datanode(String name) {
        return datanodes.get(name);
    }
}
