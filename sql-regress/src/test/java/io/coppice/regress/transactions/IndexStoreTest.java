package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.consensus.Durable;
import java.io.File;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// The index store holds derived data: whatever becomes of it, lookups and keys go by the rows.
@Timeout(120)
@Tag("cluster")
class IndexStoreTest {
    private static final String LOAD =
            "INSERT INTO item SELECT n, md5(n::text) FROM generate_series(%d, %d) n";
    private static final String VERIFY = "SELECT coppice.verify_segments()";

    @TempDir Path folder;
    private EmbeddedCluster cluster;
    private Client client;

    @BeforeEach
    void load() throws Exception {
        start();
        client.run(
                "CREATE TABLE item (id int PRIMARY KEY, code text UNIQUE)",
                LOAD.formatted(1, 30_000));
    }

    private void start() throws Exception {
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        cluster.close();
    }

    private Path store() {
        return folder.resolve("datanode-1/indexes");
    }

    private List<File> largeFiles() {
        return Stream.of(store().toFile().listFiles())
                .filter(file -> file.getName().endsWith(".sst") && file.length() > 50_000)
                .sorted()
                .toList();
    }

    private String idOf(int code) {
        return client.run(
                "SELECT string_agg(id::text, ',') FROM item WHERE code = md5('" + code + "')");
    }

    private void assertWhole() {
        assertThat(idOf(12_345)).isEqualTo("12345");
        assertThat(
                        client.run(
                                "SELECT count(*) FROM (SELECT id FROM item ORDER BY id DESC LIMIT 100) last WHERE id > 29900"))
                .isEqualTo("100");
        assertThat(client.attempt("INSERT INTO item VALUES (0, md5('20000'))"))
                .isEqualTo("ERROR 23505");
        assertThat(client.attempt(LOAD.formatted(30_000, 40_000))).isEqualTo("ERROR 23505");
        assertThat(client.run(VERIFY)).isEqualTo("ok");
    }

    @Test
    void aRestartAndAMergeWriteNoEntries() throws Exception {
        client.run(LOAD.formatted(-30_000, -1));
        List<File> before = largeFiles();
        assertThat(before).hasSize(4);
        client.run("VACUUM item");
        stop();
        start();
        assertThat(idOf(-5)).isEqualTo("-5");
        assertThat(client.run("VACUUM item", VERIFY)).isEqualTo("ok");
        assertThat(largeFiles()).isEqualTo(before);
    }

    /// Each has many entries and many versions in one segment, kept there by an old snapshot.
    @Test
    void hotRowsAreFoundOnceAndInOrder() throws Exception {
        String lowest =
                "SELECT string_agg(code, ' ') FROM (SELECT code FROM item WHERE code > 'z' ORDER BY code LIMIT 9) s";
        String highest = lowest.replace("LIMIT", "DESC LIMIT");
        try (Client oldest = new Client(cluster.port());
                Client old = new Client(cluster.port())) {
            oldest.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1 FROM item LIMIT 1");
            for (int round = 100; round < 200; round++) {
                client.run(
                        "UPDATE item SET code = 'z' || (%d + 3 * id) || '.' || id WHERE id <= 3"
                                .formatted(round));
                if (round == 150) {
                    old.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1 FROM item LIMIT 1");
                }
            }
            client.run("VACUUM item");

            assertThat(old.run(lowest)).isEqualTo("z153.1 z156.2 z159.3");
            assertThat(old.run(highest)).isEqualTo("z159.3 z156.2 z153.1");
            assertThat(client.run(highest)).isEqualTo("z208.3 z205.2 z202.1");
            assertThat(client.run(VERIFY)).isEqualTo("ok");
        }
    }

    @Test
    void aLostStoreIsBuiltAgain() throws Exception {
        stop();
        Durable.deleteTree(store());
        start();
        assertWhole();
    }

    @Test
    void soIsOneThatLacksAFile() throws Exception {
        stop();
        Files.delete(largeFiles().getFirst().toPath());
        start();
        assertWhole();
    }

    @Test
    void aStoreFromAnEarlierTimeIsBroughtUpToDate() throws Exception {
        stop();
        Path earlier = Files.createDirectory(folder.resolve("earlier"));
        for (Path file : Durable.list(store())) {
            Files.copy(file, earlier.resolve(file.getFileName()));
        }
        start();
        client.run("UPDATE item SET code = md5((-id)::text) WHERE id <= 10000", "VACUUM item");
        stop();
        Durable.deleteTree(store());
        Files.move(earlier, store());
        start();
        assertThat(idOf(-5)).isEqualTo("5");
        assertThat(client.run("SELECT count(*) FROM item WHERE code = md5('5')")).isEqualTo("0");
        assertThat(
                        client.run(
                                "INSERT INTO item VALUES (0, md5('5')) RETURNING id",
                                "DELETE FROM item WHERE id = 0"))
                .isEqualTo("1");
    }

    private void damageLargestFile() throws Exception {
        stop();
        File largest =
                largeFiles().stream().max(Comparator.comparingLong(File::length)).orElseThrow();
        try (RandomAccessFile file = new RandomAccessFile(largest, "rw")) {
            file.write(new byte[(int) (file.length() / 2)]);
        }
        start();
    }

    @Test
    void aDamagedIndexIsNamedAndBuiltAgain() throws Exception {
        damageLargestFile();
        assertThat(client.run(VERIFY))
                .contains("index \"item_code_key\"", "is damaged, and is built again");
        assertWhole();
    }

    @Test
    void aReaderThatMeetsTheDamageGetsItsAnswer() throws Exception {
        damageLargestFile();
        assertThat(client.run("SELECT left(code, 4) FROM item ORDER BY code LIMIT 1"))
                .isEqualTo(client.run("SELECT left(min(code || ''), 4) FROM item"));
        assertWhole();
    }

    @Test
    void theEntriesOfRowsThatAreGoneAreSweptAway() throws Exception {
        String size = "SELECT pg_relation_size('item_code_key')";
        long whole = Long.parseLong(client.run(size));
        client.run("BEGIN", LOAD.formatted(100_001, 190_000));
        assertThat(Long.parseLong(client.run(size))).isGreaterThan(3 * whole);
        client.run("ROLLBACK", "DELETE FROM item WHERE id <= 10000", "VACUUM item");
        while (Long.parseLong(client.run(size)) >= whole) {
            Thread.sleep(100);
        }
        assertWhole();
    }

    @Test
    void aDroppedTableLeavesNoFiles() throws Exception {
        client.run("DROP TABLE item");
        while (!largeFiles().isEmpty()) {
            Thread.sleep(50);
        }
        assertThat(client.run(VERIFY)).isEqualTo("ok");
    }

    @Test
    void ofLoadsThatRaceForOneKeyOneWins() throws Exception {
        for (int round = 1; round <= 5; round++) {
            int shared = round * 100_000;
            try (Client other = new Client(cluster.port())) {
                CompletableFuture<String> below =
                        CompletableFuture.supplyAsync(
                                () -> other.attempt(LOAD.formatted(shared - 4999, shared)));
                String above = client.attempt(LOAD.formatted(shared, shared + 4999));
                assertThat(List.of(above, below.join()))
                        .containsExactlyInAnyOrder("5000", "ERROR 23505");
            }
        }
    }
}
