package io.coppice.regress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Topology;
import io.coppice.cli.Main;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.migration.FormatOne;
import io.coppice.engine.serial.Serial;
import io.coppice.regress.transactions.Client;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A data folder and a backup that the release of format 1 made are found whole. The folder is that of
/// a killed server, with rows and definitions in its logs. `make.sh` beside them says how they were made.
@Timeout(120)
class FormatOneTest {
    private static final Path FIXTURE = Path.of("src/test/resources/formats/1");

    @TempDir Path scratch;

    @Test
    void aKilledServersFolderOpens() throws Exception {
        requireWhole(unpackFolder());
    }

    @Test
    void theFoldersAreStampedWithFormatTwoAndOpenAgain() throws Exception {
        Path folder = unpackFolder();
        try (EmbeddedCluster _ = EmbeddedCluster.start(folder)) {
            assertThat(formatOf(folder, "coordinator")).isEqualTo(2);
            while (formatOf(folder, "datanode-1") != 2 || formatOf(folder, "datanode-2") != 2) {
                Thread.sleep(20);
            }
        }
        requireWhole(folder);
    }

    @Test
    void anUpgradeThatIsCutOffLeavesFormatOneAndFinishesAtTheNextStart() throws Exception {
        Path folder = unpackFolder();

        // Before the transaction, for want of datanodes.
        Cluster.Options alone =
                new Cluster.Options(
                        folder.resolve("coordinator"),
                        Address.loopback(0),
                        List.of(),
                        2,
                        1,
                        Transport.Mode.DIRECT);
        try (Coordinator coordinator = new Coordinator(alone, Address.loopback(0))) {
            coordinator.stopServing();
        }
        assertThat(formatOf(folder, "coordinator")).isEqualTo(1);

        // After it, as the folder cannot be stamped.
        Path draft = Files.createDirectory(folder.resolve("coordinator/identity.draft"));
        assertThatThrownBy(() -> EmbeddedCluster.start(folder))
                .hasMessageContaining("identity.draft");
        for (String node : List.of("coordinator", "datanode-1", "datanode-2")) {
            assertThat(formatOf(folder, node)).as(node).isEqualTo(1);
        }

        Files.delete(draft);
        requireWhole(folder);
        assertThat(formatOf(folder, "coordinator")).isEqualTo(2);
    }

    private static int formatOf(Path folder, String node) throws IOException {
        record Stamp(int format) {}
        byte[] identity = Files.readAllBytes(folder.resolve(node).resolve("identity"));
        return Serial.read(identity, Stamp.class).format();
    }

    @Test
    void theBackupRestores() throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(scratch)) {
            String backup = FIXTURE.resolve("backup").toString();
            assertThat(Main.run(Main.class, new String[] {"restore", backup, cluster.url()}))
                    .isZero();
        }
        requireWhole(scratch);
    }

    @Test
    void aConventionalDatabaseThatIsDroppedStaysAway() throws Exception {
        Path folder = unpackFolder();
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client client = new Client(cluster.port())) {
            client.run("DROP DATABASE postgres");
        }
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                Client client = new Client(cluster.port())) {
            assertThat(client.run("SELECT datname FROM pg_database ORDER BY 1"))
                    .isEqualTo("coppice / second / template1");
        }
    }

    @Test
    void aUsersDatabaseKeepsTheNamePostgres() {
        Catalog old = new Catalog(1, List.of(new Database(Entry.FIRST_USER_OID, "postgres", null)));
        Catalog upgraded = FormatOne.upgrade(old, Topology.EMPTY, () -> 0);
        assertThat(upgraded.all(Database.class))
                .extracting(Database::name)
                .containsExactly("template1", "postgres");
        assertThat(upgraded.findDatabase("postgres"))
                .map(Database::oid)
                .contains(Entry.FIRST_USER_OID);
    }

    private Path unpackFolder() throws IOException {
        Path folder = scratch.resolve("data");
        try (FileSystem zip = FileSystems.newFileSystem(FIXTURE.resolve("folder.zip"));
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.toList()) {
                Files.copy(entry, folder.resolve(entry.toString().substring(1)));
            }
        }
        return folder;
    }

    private static void requireWhole(Path folder) throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                ConsoleConnection first = ConsoleConnection.open(cluster.url(), new Properties());
                ConsoleConnection second = first.to("second")) {
            assertThat(new Suite(FIXTURE.resolve("questions.sql")).differencesIn(first)).isEmpty();
            StringWriter rows = new StringWriter();
            second.copyOut("COPY (TABLE whole) TO STDOUT", rows);
            assertThat(rows).hasToString("42\tcalm\n");
            requireLayouts(cluster);
            requirePassword(cluster);
            first.to("postgres").close();
        }
    }

    private static void requireLayouts(EmbeddedCluster cluster) throws SQLException {
        try (Client client = new Client(cluster.port())) {
            String tables =
                    """
                    SELECT table_name, table_type, shard_count FROM coppice.tables
                    WHERE table_name IN ('shop.country', 'shop.sale_old', 'single') ORDER BY 1""";
            assertThat(client.run(tables))
                    .isEqualTo(
                            "shop.country|reference|1 / shop.sale_old|distributed|2 / single|undistributed|1");
            client.run("VACUUM reading");
            assertThat(client.run("SELECT table_name FROM coppice.sort_progress"))
                    .contains("reading");
            assertThat(client.run("EXPLAIN ANALYZE SELECT id FROM reading WHERE value = 42"))
                    .contains("reading_by_value");
            assertThat(client.run("SELECT indexdef FROM pg_indexes WHERE tablename = 'reading'"))
                    .contains("USING bloom (sensor)");
        }
    }

    private static void requirePassword(EmbeddedCluster cluster) throws SQLException {
        DriverManager.getConnection(cluster.url(), "f1_clerk", "a clerk's phrase").close();
        assertThatThrownBy(() -> DriverManager.getConnection(cluster.url(), "f1_clerk", "another"))
                .hasMessageContaining("password authentication failed");
    }
}
