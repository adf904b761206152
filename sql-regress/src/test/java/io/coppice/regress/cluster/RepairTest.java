package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cluster.client.DiskReserve;
import io.coppice.consensus.Durable;
import io.coppice.engine.serial.Serial;
import io.coppice.regress.transactions.Client;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Nodes lose their disks, their files or each other.
@Timeout(300)
@Tag("cluster")
class RepairTest {
    private static final String[] ITEMS = {
        "CREATE TABLE item (id int PRIMARY KEY, label text)",
        "SELECT create_distributed_table('item', 'id', shard_count => 3)",
        "INSERT INTO item SELECT i, md5(i::text) FROM generate_series(1, 30000) i"
    };
    private static final String DIGEST = "SELECT count(*) FROM item WHERE label = md5(id::text)";

    @TempDir Path folder;

    @Test
    void aFailureAfterRowLocksWereLostAsksForARetry() throws Exception {
        try (Nodes nodes = new Nodes(folder)) {
            nodes.start(1, 1);
            try (Client client = nodes.connect();
                    Client rival = nodes.connect()) {
                client.insist(
                        "CREATE TABLE turn (taken bool)",
                        "INSERT INTO turn VALUES (false)",
                        "CREATE TABLE prize ()");
                client.run("BEGIN", "UPDATE turn SET taken = true");
                assertThat(client.attempt("DROP TABLE other")).isEqualTo("ERROR 42P01");

                client.run("ROLLBACK", "BEGIN", "UPDATE turn SET taken = true");
                nodes.stop("datanode-1");
                nodes.startDatanode("datanode-1");
                rival.insist("UPDATE turn SET taken = true", "DROP TABLE prize");
                assertThat(client.attempt("DROP TABLE prize")).isEqualTo("ERROR 40001");
            }
        }
    }

    @Test
    void aHandlerSeesTheSameAfterRowLocksWereLost() throws Exception {
        try (Nodes nodes = new Nodes(folder)) {
            nodes.start(1, 1);
            try (Client client = nodes.connect()) {
                client.insist(
                        "CREATE TABLE turn (taken bool)",
                        "INSERT INTO turn VALUES (false)",
                        "CREATE FUNCTION claim() RETURNS text LANGUAGE plpgsql AS 'BEGIN DROP TABLE prize; EXCEPTION WHEN OTHERS THEN RETURN SQLSTATE; END'");
                client.run("BEGIN", "UPDATE turn SET taken = true");
                assertThat(client.run("SELECT claim()")).isEqualTo("42P01");

                nodes.stop("datanode-1");
                nodes.startDatanode("datanode-1");
                assertThat(client.run("SELECT claim()")).isEqualTo("40001");
            }
        }
    }

    @Test
    void replicasAreMadeAgainFromHealthyOnes() throws Exception {
        try (Nodes nodes = new Nodes(folder)) {
            nodes.start(3, 3);
            try (Client client = nodes.connect();
                    Client loader = nodes.connect()) {
                client.insist(ITEMS);
                Nodes.await(
                        client,
                        "SELECT cardinality(leads) FROM coppice.nodes WHERE role = 'datanode'",
                        "1 / 1 / 1");

                String lost = nodes.id(client, "datanode-1");
                nodes.stop("datanode-1");
                client.insist(
                        "INSERT INTO item SELECT i, md5(i::text) FROM generate_series(30001, 60000) i");
                Durable.deleteTree(nodes.data("datanode-1"));
                nodes.startDatanode("datanode-1");
                assertThat(nodes.id(client, "datanode-1")).isNotEqualTo(lost);
                Nodes.awaitReplicas(client, 9);

                Path damaged = damageSegment(nodes.data("datanode-2"));
                assertThat(client.insist("SELECT coppice.verify_segments()"))
                        .contains(
                                "node " + nodes.id(client, "datanode-2"),
                                damaged.getFileName().toString(),
                                "table \"item\"");
                Nodes.await(client, "SELECT coppice.verify_segments()", "ok");
                Nodes.awaitReplicas(client, 9);

                nodes.stop("datanode-2");
                truncateCheckpoint(nodes.data("datanode-2").resolve("log"));
                nodes.startDatanode("datanode-2");
                Nodes.awaitReplicas(client, 9);

                // Only the replaced and the repaired node remain.
                nodes.stop("datanode-3");
                assertThat(client.run("SELECT id FROM item").split(" / "))
                        .as("a read whose leader has just gone")
                        .hasSize(60000);
                assertThat(client.insist(DIGEST)).isEqualTo("60000");

                nodes.stop("datanode-2");
                Nodes.await(
                        client,
                        "SELECT count(*) FROM coppice.replicas WHERE replica_group > 0 AND state = 'leader'",
                        "0");
                SQLException refusal =
                        catchThrowableOfType(SQLException.class, () -> loader.execute(DIGEST));
                assertThat(refusal.getSQLState()).isEqualTo("57P03");
                assertThat(refusal.getMessage())
                        .containsPattern("replica group \\d has no leader")
                        .contains(nodes.address("datanode-2").toString());
                nodes.startDatanode("datanode-2");
                Nodes.await(client, DIGEST, "60000");
            }
        }
    }

    @Test
    void aDamagedSegmentWithoutACopyIsNamedAndNeverRead() throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client client = new Client(cluster.port())) {
            client.run(ITEMS);
            Path damaged = damageSegment(folder.resolve("datanode-2"));
            SQLException refusal =
                    catchThrowableOfType(SQLException.class, () -> client.execute(DIGEST));
            assertThat(refusal.getSQLState()).isEqualTo("XX001");
            assertThat(refusal.getMessage()).contains(damaged.getFileName().toString());
        }
    }

    private static void truncateCheckpoint(Path logs) throws IOException {
        try (Stream<Path> files = Files.walk(logs)) {
            Files.write(
                    files.filter(file -> file.endsWith("state")).findFirst().orElseThrow(),
                    new byte[3]);
        }
    }

    /// Flips a bit in the middle of the largest file in use.
    private static Path damageSegment(Path data) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            Path segment =
                    files.filter(file -> file.toString().matches(".*/live/.*\\.seg\\w*"))
                            .max(Comparator.comparingLong(file -> file.toFile().length()))
                            .orElseThrow();
            try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
                file.seek(file.length() / 2);
                int value = file.read();
                file.seek(file.length() / 2);
                file.write(value ^ 1);
            }
            return segment;
        }
    }

    @Test
    void aFullDiskRefusesNewRowsAndLosesNothing() throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client client = new Client(cluster.port())) {
            client.run(ITEMS);
            System.setProperty(DiskReserve.RESERVE_PROPERTY, Integer.toString(Integer.MAX_VALUE));
            try {
                Nodes.await(client, "SELECT DISTINCT state FROM coppice.replicas", "disk full");
                assertThat(client.attempt("INSERT INTO item VALUES (0, '')"))
                        .isEqualTo("ERROR 53100");
                assertThat(client.attempt("UPDATE item SET label = ''")).isEqualTo("ERROR 53100");
                assertThat(client.run("DELETE FROM item WHERE id > 20000", DIGEST))
                        .isEqualTo("20000");
            } finally {
                System.clearProperty(DiskReserve.RESERVE_PROPERTY);
            }
            Nodes.await(client, "INSERT INTO item VALUES (0, md5('0'))", "1");
        }
        try (EmbeddedCluster restarted = EmbeddedCluster.start(folder);
                Client client = new Client(restarted.port())) {
            assertThat(client.run(DIGEST)).isEqualTo("20001");
        }
    }

    @Test
    void aNodeRefusesAFolderThatIsNotItsOwn() throws Exception {
        EmbeddedCluster.start(folder.resolve("other")).close();
        try (Nodes nodes = new Nodes(folder)) {
            nodes.start(1, 1);
            assertThat(Files.getPosixFilePermissions(nodes.data("datanode-1")))
                    .allMatch(permission -> permission.name().startsWith("OWNER"));
            assertThatThrownBy(() -> nodes.startDatanode("other/datanode-1"))
                    .hasMessageContaining("belongs to another cluster");
            assertThatThrownBy(() -> nodes.startDatanode("other/coordinator"))
                    .hasMessageContaining("belongs to a coordinator");
            assertThatThrownBy(() -> nodes.startDatanode("other"))
                    .hasMessageContaining("was made by \"coppice start\"");
            Files.write(nodes.data("other/datanode-2/identity"), Serial.write(Map.of("format", 3)));
            assertThatThrownBy(() -> nodes.startDatanode("other/datanode-2"))
                    .hasMessageContaining("is in format 3, and this release reads formats 1 to 2");
        }
    }
}
