package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Three coordinators and three replicas of each group, all talking over TCP.
@Timeout(120)
class FailoverTest {
    private static final int NODES = 3;

    private final List<Coordinator> coordinators = new ArrayList<>();
    private final List<Datanode> datanodes = new ArrayList<>();

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        List<Address> addresses = freePairsOfPorts(2 * NODES);
        List<Address> peers = addresses.subList(0, NODES);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Coordinator>> starting =
                    peers.stream()
                            .map(
                                    node ->
                                            threads.submit(
                                                    () ->
                                                            new Coordinator(
                                                                    new Cluster.Options(
                                                                            folder.resolve(
                                                                                    "node"
                                                                                            + node
                                                                                                    .port()),
                                                                            node,
                                                                            peers,
                                                                            NODES,
                                                                            NODES,
                                                                            Transport.Mode.TCP),
                                                                    Address.loopback(0))))
                            .toList();
            for (Future<Coordinator> started : starting) {
                coordinators.add(started.get());
            }
        }
        for (Address node : addresses.subList(NODES, 2 * NODES)) {
            datanodes.add(
                    new Datanode(
                            new Datanode.Options(
                                    folder.resolve("node" + node.port()),
                                    node,
                                    peers,
                                    Transport.Mode.TCP)));
        }
        coordinators.forEach(Coordinator::awaitReady);
    }

    /// Below the range from which systems give out ports, so that no connection takes one meanwhile.
    private static List<Address> freePairsOfPorts(int count) throws IOException {
        List<Address> found = new ArrayList<>();
        for (int port = 5620; found.size() < count; port += 2) {
            try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                    ServerSocket _ =
                            new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
                found.add(Address.loopback(port));
            } catch (BindException _) {
                // Taken, so try the next pair.
            }
        }
        return found;
    }

    @AfterEach
    void stop() throws IOException {
        coordinators.forEach(Coordinator::stopServing);
        datanodes.forEach(Datanode::close);
        for (Coordinator coordinator : coordinators) {
            coordinator.close();
        }
    }

    @Test
    void locksSpanCoordinatorsAndCommitsOutliveTheLossOfANodeOfEachKind() throws Exception {
        try (Client one = new Client(coordinators.get(0).port());
                Client two = new Client(coordinators.get(1).port())) {
            one.run(
                    "CREATE TABLE item (id int PRIMARY KEY)",
                    "SELECT create_distributed_table('item', 'id')",
                    "INSERT INTO item SELECT generate_series(1, 50000)");
            assertThat(two.run("BEGIN", "SELECT count(*) FROM item")).isEqualTo("50000");
            CompletableFuture<String> change =
                    one.blockOn("ALTER TABLE item ADD size int DEFAULT 1");
            two.run("COMMIT");
            assertThat(change.join()).isEqualTo("0");
            one.run("SELECT pg_advisory_lock(1)", "BEGIN", "DELETE FROM item");
            assertThat(two.run("SELECT pg_try_advisory_lock_shared(1)")).isEqualTo("f");

            Coordinator lost = coordinators.removeFirst();
            lost.close();
            lost.stopServing();
            datanodes.removeFirst().close();

            assertThat(two.run("SELECT sum(size) FROM item")).isEqualTo("50000");
            assertThat(
                            two.run(
                                    "SELECT pg_advisory_lock(1)",
                                    "UPDATE item SET size = 2",
                                    "CREATE INDEX ON item (size)",
                                    "SELECT sum(size) FROM item"))
                    .isEqualTo("100000");
        }
    }
}
