package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cluster.client.DiskReserve;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Every writer of files stops at the reserve, and nothing else does. The disk is a made-up one, on
/// which only segments and what is derived from them take space.
@Timeout(120)
@Tag("cluster")
class FullDiskTest {
    private static final long RESERVE_BYTES = 8 << 20;
    private static final long BOOKKEEPING_BYTES = 16 << 10;
    private static final String LOAD =
            "INSERT INTO big SELECT n, md5(n::text) || md5((-n)::text) FROM generate_series(%d, %d) n";
    private static final String LOOKUP = "SELECT id FROM big WHERE s = md5('7') || md5('-7')";

    @TempDir Path folder;
    private EmbeddedCluster cluster;
    private Client client;

    @BeforeEach
    void start() throws Exception {
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
        client.run("CREATE TABLE small (a int)", "CREATE TABLE big (id int, s text)");
        client.run(
                LOAD.formatted(1, 10_000),
                LOAD.formatted(10_001, 20_000),
                LOAD.formatted(20_001, 30_000));
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        cluster.close();
    }

    private void leaveSpare(long bytes) {
        long size = usedBytes() + RESERVE_BYTES + bytes;
        for (DiskReserve disk : cluster.disks()) {
            disk.measureWith(() -> new DiskReserve.Capacity(5 * RESERVE_BYTES, size - usedBytes()));
        }
    }

    private long usedBytes() {
        return Stream.of(".seg", ".proj", ".draft", ".sst").mapToLong(this::bytesOf).sum();
    }

    private long bytesOf(String suffix) {
        // A segment that has just been committed has a link in two folders.
        return files(suffix).stream()
                .collect(Collectors.toMap(File::getName, File::length, Math::max))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private List<File> files(String suffix) {
        return Stream.of("group1/live", "group1/scratch", "indexes")
                .flatMap(name -> under(folder.resolve("datanode-1").resolve(name).toFile()))
                .filter(file -> file.getName().endsWith(suffix))
                .toList();
    }

    /// Unlike `Files.walk`, this does not mind that files vanish meanwhile.
    private static Stream<File> under(File file) {
        File[] inside = file.listFiles();
        return inside == null ? Stream.of(file) : Stream.of(inside).flatMap(FullDiskTest::under);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(50);
        }
    }

    @Test
    void anIndexThatDoesNotFitGivesItsSpaceBackAtOnce() throws InterruptedException {
        client.run(
                "TRUNCATE big",
                LOAD.formatted(1, 30_000),
                LOAD.formatted(30_001, 60_000),
                LOAD.formatted(60_001, 90_000));
        await(() -> files(".seg").size() == 3);
        leaveSpare(3 << 20); // Enough for the keys of one segment.
        assertThat(client.attempt("CREATE INDEX ON big (s)")).isEqualTo("ERROR 53100");
        assertThat(bytesOf(".sst")).isLessThan(BOOKKEEPING_BYTES);
        assertThat(client.run("INSERT INTO small VALUES (1)", LOOKUP)).isEqualTo("7");

        leaveSpare(64 << 20);
        client.run("BEGIN", "SAVEPOINT s", "CREATE INDEX ON big (s)");
        assertThat(bytesOf(".sst")).isGreaterThan(3 << 20);
        client.run("ROLLBACK TO s");
        assertThat(bytesOf(".sst")).isLessThan(BOOKKEEPING_BYTES);
        client.run("CREATE INDEX ON big (s)", "ROLLBACK");
        assertThat(bytesOf(".sst")).isLessThan(BOOKKEEPING_BYTES);
    }

    @Test
    void aLoadOrARewriteThatDoesNotFitGivesItsSpaceBackAtOnce() {
        long before = usedBytes();
        leaveSpare(200 << 10);
        assertThat(client.attempt(LOAD.formatted(1, 50_000))).isEqualTo("ERROR 53100");
        assertThat(client.attempt("ALTER TABLE big ALTER id TYPE bigint")).isEqualTo("ERROR 53100");
        assertThat(client.attempt("VACUUM big")).isEqualTo("ERROR 53100");
        assertThat(usedBytes()).isEqualTo(before);
        assertThat(client.run("INSERT INTO small VALUES (1)", "SELECT count(*) FROM big"))
                .isEqualTo("30000");
    }

    @Test
    void spillsStopAtTheReserve() {
        String sort = "SELECT max(s) FROM (SELECT s FROM big ORDER BY s OFFSET 5) sorted";
        String hold = "DECLARE c CURSOR WITH HOLD FOR SELECT repeat(s, 10) FROM big";
        leaveSpare(0);
        assertThat(client.run(sort)).startsWith("ff");
        assertThat(client.attempt(hold)).isEqualTo("ERROR 53100");
        client.run("SET coppice.operator_memory_kb = 64");
        assertThat(client.attempt(sort)).isEqualTo("ERROR 53100");
        leaveSpare(64 << 20);
        assertThat(client.run(hold, sort)).startsWith("ff");
    }

    @Test
    void backgroundWorkWaitsForRoomAndReadsGoOn() throws InterruptedException {
        leaveSpare(0);
        client.run("CREATE PROJECTION by_s ON big (id, s) ORDER BY (s)");
        assertThat(client.run("VACUUM big", LOOKUP)).isEqualTo("7");
        assertThat(files(".proj")).isEmpty();
        leaveSpare(64 << 20);
        await(() -> files(".proj").size() == 3);
        assertThat(client.run(LOOKUP)).isEqualTo("7");
    }

    @Test
    void keysThatTheStoreHasNoRoomForAreKeptInMemory() {
        client.run(
                "CREATE TABLE parent AS SELECT n AS id FROM generate_series(0, 30000) n",
                "ALTER TABLE parent ADD PRIMARY KEY (id)",
                "ALTER TABLE big ADD FOREIGN KEY (id) REFERENCES parent");
        leaveSpare(0);
        long before = usedBytes();
        assertThat(client.attempt("DELETE FROM parent WHERE id = 25000")).isEqualTo("ERROR 23503");
        assertThat(client.run("DELETE FROM parent WHERE id = 0")).isEqualTo("1");
        assertThat(usedBytes()).isEqualTo(before);
    }

    @Test
    void deletingRowsMakesRoom() throws InterruptedException {
        leaveSpare(0);
        assertThat(client.attempt("INSERT INTO small VALUES (1)")).isEqualTo("ERROR 53100");
        client.run("DELETE FROM big WHERE id % 2 = 0");
        await(() -> client.attempt("INSERT INTO small VALUES (1)").equals("1"));
        assertThat(client.run("SELECT count(*) FROM big")).isEqualTo("15000");
    }
}
