package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.datanode.Datanode;
import io.coppice.regress.transactions.Client;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A cluster changes its shape while it serves.
@Timeout(300)
@Tag("cluster")
class GrowthTest {
    private static final String[] SHOP = {
        "CREATE TABLE country (id int PRIMARY KEY, name text)",
        "CREATE TABLE customer (id int PRIMARY KEY, country int REFERENCES country, visits int NOT NULL DEFAULT 0)",
        "CREATE TABLE sale (customer int, line serial, note jsonb, PRIMARY KEY (customer, line))",
        "SELECT create_reference_table('country')",
        "SELECT create_distributed_table('customer', 'id', shard_count => 6)",
        "SELECT create_distributed_table('sale', 'customer', colocate_with => 'customer')",
        "ALTER TABLE sale ADD FOREIGN KEY (customer) REFERENCES customer ON DELETE CASCADE",
        "INSERT INTO country SELECT i, 'c' || i FROM generate_series(0, 9) i",
        "INSERT INTO customer SELECT i, i % 10 FROM generate_series(1, 30000) i"
    };

    private static final String TOTALS =
            """
    SELECT count(*), sum(visits), (SELECT count(*) FROM sale s JOIN customer c ON c.id = s.customer)
    FROM customer JOIN country ON country.id = customer.country""";

    @TempDir Path folder;

    /// Visits customers until it is closed. Only a change of leader may make it fail.
    private static final class Visitor implements AutoCloseable {
        private final AtomicInteger visits = new AtomicInteger();
        private final AtomicInteger doubtful = new AtomicInteger();
        private final CompletableFuture<Void> running;
        private volatile boolean stopping;

        Visitor(Client client) {
            running = CompletableFuture.runAsync(() -> visit(client), Thread::startVirtualThread);
        }

        private void visit(Client client) {
            Random random = new Random(1);
            while (!stopping) {
                String answer =
                        client.attempt(
                                "WITH seen AS (UPDATE customer SET visits = visits + 1 WHERE id = %d RETURNING id) INSERT INTO sale (customer) SELECT id FROM seen"
                                        .formatted(random.nextInt(1, 30001)));
                assertThat(answer).isIn("1", "ERROR 40001", "ERROR 08007");
                doubtful.addAndGet(answer.equals("ERROR 08007") ? 1 : 0);
                visits.addAndGet(answer.equals("1") ? 1 : 0);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }

        List<String> possibleTotals() {
            return IntStream.rangeClosed(visits.get(), visits.get() + doubtful.get())
                    .mapToObj(count -> "30000|" + count + "|" + count)
                    .toList();
        }

        @Override
        public void close() {
            stopping = true;
            running.join();
        }
    }

    @Test
    void aFolderOfStartGrowsIntoAReplicatedClusterAndShrinksAgain() throws Exception {
        try (EmbeddedCluster embedded = EmbeddedCluster.start(folder);
                Client client = new Client(embedded.port())) {
            client.run(SHOP);
            assertThat(client.attempt("SELECT coppice.set_replicas(3)")).isEqualTo("ERROR 0A000");
        }
        try (Nodes nodes = new Nodes(folder)) {
            nodes.start(2, 1);
            try (Client admin = nodes.connect();
                    Client writer = nodes.connect()) {
                Visitor visitor = new Visitor(writer);
                try (visitor) {
                    assertThat(admin.attempt("SELECT coppice.set_replicas(3)"))
                            .isEqualTo("ERROR 55000");
                    nodes.startDatanode("datanode-3");
                    admin.run("SELECT coppice.set_replicas(3)", "SELECT rebalance_table_shards()");
                    Nodes.awaitReplicas(admin, 9);
                    assertThat(
                                    admin.run(
                                            "SELECT count(*) FROM coppice.shards WHERE table_name = 'sale' GROUP BY replica_group"))
                            .isEqualTo("2 / 2 / 2");
                    assertThat(
                                    admin.run(
                                            "SELECT row_count FROM coppice.shards WHERE table_name = 'country'"))
                            .isEqualTo("10 / 10 / 10");
                    assertThat(
                                    admin.run(
                                            "SELECT count(*) FROM coppice.shard_moves WHERE phase = 'done' AND rows_sent > 0"))
                            .isEqualTo("3");

                    Datanode retiring = nodes.datanode("datanode-1");
                    String id = nodes.id(admin, "datanode-1");
                    assertThat(admin.attempt("SELECT coppice.drain_node(" + id + ")"))
                            .isEqualTo("ERROR 55000");
                    nodes.startDatanode("datanode-4");
                    admin.run("SELECT coppice.drain_node(" + id + ")");
                    assertThat(
                                    admin.run(
                                            "SELECT state, replica_groups FROM coppice.nodes WHERE node_id = "
                                                    + id))
                            .isEqualTo("drained|{}");
                    admin.run("SELECT coppice.remove_node(" + id + ")");
                    retiring.termination().join();
                    nodes.stop("datanode-1");
                    assertThatThrownBy(() -> nodes.startDatanode("datanode-1"))
                            .hasMessageContaining("has been removed from the cluster");
                }
                assertThat(admin.run(TOTALS)).isIn(visitor.possibleTotals());
                replaceCoordinator(nodes, admin);
                try (Client client = new Client(nodes.port("second"))) {
                    assertThat(client.run(TOTALS)).isIn(visitor.possibleTotals());
                }
            }
        }
        assertThatThrownBy(() -> EmbeddedCluster.start(folder))
                .hasMessageContaining("is part of a cluster of separate processes");
    }

    private static void replaceCoordinator(Nodes nodes, Client admin) throws Exception {
        admin.run("SELECT pg_advisory_lock(1)");
        try (Client client =
                new Client(nodes.startCoordinator("second", "coordinator", "second").port())) {
            assertThat(client.run("SELECT pg_try_advisory_lock_shared(1)")).isEqualTo("f");
        }
        nodes.startCoordinator("third", "coordinator", "second", "third");
        Nodes.await(
                admin,
                "SELECT count(*) FROM coppice.replicas WHERE replica_group = 0 AND state IN ('leader', 'follower')",
                "3");
        String first = nodes.id(admin, "coordinator");
        nodes.stop("coordinator");
        try (Client client = new Client(nodes.port("third"))) {
            client.run("SELECT coppice.remove_node(" + first + ")");
            assertThat(client.run("SELECT count(*) FROM coppice.replicas WHERE replica_group = 0"))
                    .isEqualTo("2");
        }
    }

    @Test
    void aShardMovesWithThoseColocatedOrNotAtAll() throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client admin = new Client(cluster.port());
                Client other = new Client(cluster.port())) {
            admin.run(SHOP);
            String shard = admin.run("SELECT get_shard_id_for_distribution_column('customer', 7)");
            String places =
                    "SELECT replica_group FROM coppice.shards WHERE shard_id IN (%s, get_shard_id_for_distribution_column('sale', 7))"
                            .formatted(shard);
            int home = Integer.parseInt(admin.run(places + " LIMIT 1"));
            int away = 3 - home;
            String move = "SELECT coppice.move_shard(%s, %d)".formatted(shard, away);
            assertThat(admin.attempt("SELECT coppice.move_shard(1, 1)")).isEqualTo("ERROR 42704");
            assertThat(admin.attempt("SELECT coppice.move_shard(" + shard + ", 9)"))
                    .isEqualTo("ERROR 42704");
            assertThat(admin.attempt("SELECT 1; " + move)).isEqualTo("ERROR 25001");
            admin.run("CREATE ROLE clerk", "SET ROLE clerk");
            assertThat(admin.attempt(move)).isEqualTo("ERROR 42501");
            String session = admin.run("RESET ROLE", "SELECT pg_backend_pid()");

            other.run(
                    "BEGIN",
                    "UPDATE customer SET visits = 1 WHERE id = 7",
                    "INSERT INTO sale VALUES (7)");
            CompletableFuture<String> cancelled = admin.blockOn(move);
            Nodes.await(other, "SELECT phase FROM coppice.shard_moves", "catching up");
            other.run("SELECT pg_cancel_backend(" + session + ")");
            assertThat(cancelled.join()).isEqualTo("ERROR 57014");
            assertThat(admin.run(places)).isEqualTo(home + " / " + home);

            CompletableFuture<String> moved = admin.blockOn(move);
            Nodes.await(other, "SELECT phase FROM coppice.shard_moves", "failed / catching up");
            other.run("COMMIT");
            assertThat(moved.join()).isEmpty();
            assertThat(admin.run(places)).isEqualTo(away + " / " + away);
            assertThat(admin.run(TOTALS)).isEqualTo("30000|1|1");
            assertThat(admin.attempt("INSERT INTO customer VALUES (7, 1)"))
                    .isEqualTo("ERROR 23505");

            admin.run(
                    "SELECT coppice.move_shard(%s, %d)".formatted(shard, home),
                    "SELECT alter_distributed_table('sale', shard_count => 3)",
                    "SELECT undistribute_table('customer')");
            assertThat(
                            admin.run(
                                    "SELECT table_type, shard_count FROM coppice.tables ORDER BY table_name"))
                    .isEqualTo("reference|1 / undistributed|1 / distributed|3");
            assertThat(admin.run("DELETE FROM customer WHERE id = 7", TOTALS))
                    .isEqualTo("29999|0|0");
        }
        try (EmbeddedCluster restarted = EmbeddedCluster.start(folder);
                Client client = new Client(restarted.port())) {
            assertThat(client.run(TOTALS)).isEqualTo("29999|0|0");
        }
    }
}
