package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.regress.cluster.Ports;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Three coordinators and three replicas of each group, all talking over TCP.
@Timeout(120)
@Tag("cluster")
class FailoverTest {
    private static final int NODES = 3;

    private final List<Coordinator> coordinators = new ArrayList<>();
    private final List<Datanode> datanodes = new ArrayList<>();

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        List<Address> addresses = new ArrayList<>();
        while (addresses.size() < 2 * NODES) {
            addresses.add(Address.loopback(Ports.takeThree()));
        }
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
            one.insist(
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
                            two.insist(
                                    "SELECT pg_advisory_lock(1)",
                                    "UPDATE item SET size = 2",
                                    "CREATE INDEX ON item (size)",
                                    "SELECT sum(size) FROM item"))
                    .isEqualTo("100000");
        }
    }
}
