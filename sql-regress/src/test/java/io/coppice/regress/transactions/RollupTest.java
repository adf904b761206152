package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.embedded.EmbeddedCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which queries an aggregate projection serves, and what becomes of it as its table changes.
class RollupTest extends TwoClients {
    private static final String BY_DAY =
            "SELECT at::date, count(*), avg(millis) FROM entry GROUP BY 1 ORDER BY 1";
    private static final String CREATE =
            "CREATE PROJECTION hourly ON entry (count(*), sum(millis)) GROUP BY (site, date_trunc('hour', at))";

    @Override
    boolean acrossGroups() {
        return false;
    }

    @BeforeEach
    void createTable() {
        one.run(
                "CREATE TABLE entry (site int, at timestamp, millis int, zoned timestamptz, price numeric)");
    }

    private void fill(int rows) {
        one.run(
                "INSERT INTO entry SELECT n % 4, timestamp '2026-03-01' + n * interval '1 second', n % 400 FROM generate_series(1, "
                        + rows
                        + ") n",
                "VACUUM entry");
    }

    private int total(String counter, String query) {
        return Integer.parseInt(
                one.run("EXPLAIN ANALYZE " + query)
                        .replaceFirst("(?s).*" + counter + "=(\\d+).*", "$1"));
    }

    private int chunksRead(String query) {
        return total("Total Chunks: total=\\d+ read", query);
    }

    /// Returns the answer.
    private String assertServed(String query) {
        assertThat(one.run("EXPLAIN " + query)).contains("Projection: ");
        String fromRows = one.run("SET coppice.enable_projections = off", query);
        assertThat(one.run("EXPLAIN " + query)).doesNotContain("Projection: ");
        assertThat(one.run("RESET coppice.enable_projections", query)).isEqualTo(fromRows);
        return fromRows;
    }

    @Test
    void onlyTheChunksOfDeletedRowsAndOfCutBucketsAreRead() {
        one.run(CREATE);
        fill(100_000);
        assertThat(total("scanned", BY_DAY)).isEqualTo(4 * 28);
        assertThat(chunksRead("SELECT count(*) FROM entry WHERE at >= '2026-03-01 07:00'"))
                .isZero();
        assertThat(chunksRead("SELECT count(*) FROM entry WHERE at > '2026-03-01 07:00'")).isOne();

        one.run("DELETE FROM entry WHERE at = '2026-03-01 12:00'");
        assertThat(chunksRead(BY_DAY)).isOne();
        assertServed(BY_DAY);
        one.run("VACUUM entry");
        assertThat(chunksRead(BY_DAY)).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            textBlock =
                    """
                    date_trunc('day', at); date_trunc('month', at); true
                    date_trunc('day', at); date_trunc('week', at); true
                    date_trunc('day', at); date_trunc('hour', at); false
                    date_trunc('day', at); extract(hour FROM at); false
                    date_trunc('week', at); date_trunc('month', at); false
                    date_trunc('week', at); extract(isoyear FROM at); true
                    date_trunc('week', at); extract(year FROM at); false
                    date_trunc('quarter', at); date_trunc('century', at); true
                    date_trunc('decade', at); date_trunc('century', at); false
                    date_trunc('second', at); extract(second FROM at); false
                    date_trunc('hour', at); extract(epoch FROM at); false
                    at::date; date_trunc('year', at); true
                    date_bin('15 minutes', at, '2000-01-01'); date_trunc('hour', at); true
                    date_bin('15 minutes', at, '2000-01-01 00:05'); date_trunc('hour', at); false
                    date_bin('7 minutes', at, '2000-01-01'); at::date; false
                    date_trunc('hour', at); date_bin('6 hours', at, '1999-01-01 01:00'); true
                    date_trunc('hour', zoned, 'UTC'); date_trunc('day', zoned, 'UTC'); true
                    date_trunc('hour', zoned, 'UTC'); date_trunc('day', zoned); false
                    date_trunc('hour', zoned, 'UTC'); date_trunc('day', zoned, 'Asia/Kolkata'); false
                    date_trunc('hour', zoned AT TIME ZONE 'Asia/Kolkata'); (zoned AT TIME ZONE 'Asia/Kolkata')::date; true
                    time_bucket('15 minutes', zoned); time_bucket('1 week', zoned); true
                    time_bucket('1 week', at); date_trunc('week', at); true
                    time_bucket('1 week', at); time_bucket('1 month', at); false
                    time_bucket('2 days', at); time_bucket('4 days', at, '2000-01-04'); false
                    date_trunc('month', at); time_bucket('3 months', at); true
                    date_trunc('month', at); time_bucket('3 months', at, '2000-01-15'); false
                    at::date; time_bucket('2 months', at, '2000-02-01'); true
                    price; price; true
                    price; price > 1; true
                    price; price::text; false
                    100 / site; 100 / site + 1; true
                    100 / site, millis; CASE WHEN millis > 0 THEN 100 / site END; false
                    """)
    void aGroupingIsServedOnlyIfTheKeysDecideIt(String keys, String grouping, boolean served) {
        one.run(
                "CREATE PROJECTION p ON entry (count(*)) GROUP BY (" + keys + ")",
                """
                INSERT INTO entry SELECT 1 + n % 4, at, n % 3, at AT TIME ZONE 'UTC', n % 3
                FROM generate_series(1, 300) n, LATERAL (SELECT timestamp '2000-12-01' + n * interval '317 minutes') AS moment (at)""",
                "VACUUM entry");
        String query = "SELECT " + grouping + ", count(*) FROM entry GROUP BY 1 ORDER BY 1";
        if (served) {
            assertServed(query);
        } else {
            assertThat(one.run("EXPLAIN " + query)).doesNotContain("Projection");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            textBlock =
                    """
                    sum(random()); site; 42P17; is volatile
                    count(*); at > now(); 42P17; depends on the session
                    count(*); date_trunc('day', zoned); 42P17; time zone
                    max(zoned::date); site; 42P17; time zone
                    count(DISTINCT millis); site; 0A000; DISTINCT
                    sum(millis ORDER BY at); site; 0A000; ORDER BY
                    array_agg(millis); site; 0A000; could not be merged
                    max(ROW(site, at)); site; 0A000; record
                    site, count(*); site; 42803; must be a call
                    count(*); max(site); 42803; not allowed
                    count(*); 1; 42P17; position
                    sum(missing); site; 42703; missing
                    """)
    void whatCannotBeKeptIsRefusedWithTheCause(
            String aggregates, String keys, String state, String cause) {
        assertThatThrownBy(
                        () ->
                                one.execute(
                                        "CREATE PROJECTION p ON entry (%s) GROUP BY (%s)"
                                                .formatted(aggregates, keys)))
                .hasFieldOrPropertyWithValue("SQLState", state)
                .hasMessageContaining(cause);
    }

    @Test
    void aRowThatCannotBeComputedFailsOnlyTheQueriesThatTakeIt() {
        one.run("CREATE PROJECTION p ON entry (sum(100 / site)) GROUP BY (site)");
        fill(20_000);
        assertThat(assertServed("SELECT sum(100 / site) FROM entry WHERE site = 2"))
                .isEqualTo("250000");
        assertThat(one.attempt("SELECT sum(100 / site) FROM entry")).isEqualTo("ERROR 22012");
        assertThat(one.run("SELECT sum(100 / site) FROM entry JOIN account ON id = site"))
                .isEqualTo("750000");
    }

    @Test
    void aSketchOfPercentilesMergesLikeAnyAggregate() {
        one.run("CREATE PROJECTION p ON entry (approx_percentile(millis, 0.5)) GROUP BY (site)");
        fill(20_000);
        String query = "SELECT approx_percentile(millis, 0.5) BETWEEN 180 AND 220 FROM entry";
        assertThat(assertServed(query)).isEqualTo("t");
        assertThat(chunksRead(query)).isZero();
    }

    @Test
    void theCoarsestProjectionIsChosen() {
        one.run(CREATE, "CREATE PROJECTION daily ON entry (sum(millis)) GROUP BY (site, at::date)");
        assertThat(one.run("EXPLAIN " + BY_DAY)).contains("Projection: daily");
    }

    @Test
    void statementsThatDifferOnlyInTheirUnitDoNotShareAPlanWithoutIt() {
        one.run(CREATE);
        fill(20_000);
        String used = "SELECT seq_tup_read FROM pg_stat_user_tables WHERE relname = 'entry'";
        String query =
                "SELECT count(*) FROM (SELECT date_trunc('%s', at) FROM entry GROUP BY 1) groups";
        List.of("second", "minute", "milliseconds").forEach(unit -> one.run(query.formatted(unit)));
        long before = Long.parseLong(one.run(used));
        assertThat(one.run(query.formatted("day"))).isEqualTo("1");
        assertThat(Long.parseLong(one.run(used)) - before).isBetween(1L, 100L);
    }

    @Test
    void itFollowsItsTable() {
        fill(20_000);
        one.run(CREATE, "ALTER TABLE entry RENAME millis TO took", "VACUUM entry");
        assertThat(one.run("SELECT pg_get_indexdef('hourly'::regclass)"))
                .isEqualTo(
                        "CREATE PROJECTION hourly ON public.entry (count(*), sum(took)) GROUP BY (site, date_trunc('hour'::text, at))");
        assertThat(one.attempt("ALTER TABLE entry ALTER at TYPE timestamptz"))
                .isEqualTo("ERROR 42P17");
        assertThat(one.attempt("ALTER TABLE entry ALTER took TYPE text")).isEqualTo("ERROR 42883");
        for (String change :
                List.of(
                        "ALTER TABLE entry RENAME took TO millis",
                        "ALTER TABLE entry ALTER millis TYPE numeric(9, 1) USING millis / 2.0",
                        "ALTER TABLE entry DROP price, ADD other int DEFAULT 1",
                        "SELECT create_distributed_table('entry', 'site')",
                        "SELECT alter_distributed_table('entry', shard_count => 3)")) {
            one.run(change);
            assertServed(BY_DAY);
            one.run("VACUUM entry");
            assertServed(BY_DAY);
            assertThat(chunksRead(BY_DAY)).as(change).isZero();
        }
        assertThat(one.run("TRUNCATE entry", "SELECT count(*), sum(millis) FROM entry"))
                .isEqualTo("0|null");
        assertThat(one.run("ALTER TABLE entry DROP millis", "SELECT to_regclass('hourly')"))
                .isEqualTo("null");
    }

    @Test
    void itIsBuiltInTheBackground() throws InterruptedException {
        fill(20_000);
        one.run(CREATE);
        while (chunksRead(BY_DAY) > 0) {
            Thread.sleep(20);
        }
        assertServed(BY_DAY);
    }

    @Test
    void aShardThatMovesHasItBuiltAgain() {
        one.run(CREATE, "SELECT create_distributed_table('entry', 'site')");
        fill(20_000);
        String answer = one.run(BY_DAY);
        String shard = one.run("SELECT get_shard_id_for_distribution_column('entry', 1)");
        int home =
                Integer.parseInt(
                        one.run(
                                "SELECT replica_group FROM coppice.shards WHERE shard_id = "
                                        + shard));
        assertThat(one.run("SELECT coppice.move_shard(%s, %d)".formatted(shard, 3 - home), BY_DAY))
                .isEqualTo(answer);
        assertThat(one.run("VACUUM entry", BY_DAY)).isEqualTo(answer);
        assertThat(chunksRead(BY_DAY)).isZero();
    }

    @Test
    void aFunctionThatItUsesCannotChangeItsResult() {
        String define =
                "CREATE OR REPLACE FUNCTION scaled(n int) RETURNS int IMMUTABLE RETURN n * %d";
        one.run(
                define.formatted(2),
                "CREATE PROJECTION p ON entry (sum(scaled(millis))) GROUP BY (site)",
                define.formatted(2));
        fill(800);
        assertThat(assertServed("SELECT sum(scaled(millis)) FROM entry")).isEqualTo("319200");
        assertThat(one.attempt(define.formatted(3))).isEqualTo("ERROR 0A000");
        assertThat(one.attempt("DROP FUNCTION scaled")).isEqualTo("ERROR 2BP01");
    }

    @Test
    void aRoleThatAPolicyBindsNeverReadsIt() {
        one.run(
                CREATE,
                "CREATE ROLE tenant",
                "GRANT SELECT ON entry TO tenant",
                "ALTER TABLE entry ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY own ON entry USING (site = 1)");
        fill(800);
        assertThat(assertServed("SELECT count(*) FROM entry")).isEqualTo("800");
        assertThat(two.run("SET ROLE tenant", "SELECT count(*) FROM entry")).isEqualTo("200");
        assertThat(two.run("EXPLAIN ANALYZE SELECT count(*) FROM entry"))
                .doesNotContain("Projection");
    }

    @Test
    void serializableRecordsWhatItsGroupsStandFor() {
        one.run(CREATE);
        fill(800);
        String count = "SELECT count(*) FROM entry WHERE site = %d";
        assertServed(count.formatted(1));
        one.run("BEGIN ISOLATION LEVEL SERIALIZABLE", count.formatted(1));
        two.run("BEGIN ISOLATION LEVEL SERIALIZABLE", count.formatted(2));
        one.run("INSERT INTO entry (site) VALUES (2)");
        two.run("INSERT INTO entry (site) VALUES (1)");
        one.run("COMMIT");
        assertThat(two.attempt("COMMIT")).isEqualTo("ERROR 40001");
    }

    @Test
    void filesThatAreDamagedOrLostAreBuiltAgain(@TempDir Path folder) throws Exception {
        String answer;
        try (EmbeddedCluster first = EmbeddedCluster.start(folder);
                Client client = new Client(first.port())) {
            answer =
                    client.run(
                            "CREATE TABLE entry AS SELECT n % 4 AS site, timestamp '2026-03-01' + n * interval '9 seconds' AS at, n AS millis FROM generate_series(1, 20000) n",
                            "SELECT create_distributed_table('entry', 'site', hash_function => 'modulo')",
                            CREATE,
                            "VACUUM entry",
                            BY_DAY);
        }
        List<Path> files = projectionFiles(folder, "/sm/");
        assertThat(files).hasSize(4);
        Files.delete(files.get(0));
        Files.write(files.get(1), new byte[3]);
        flipBit(files.get(2));

        try (EmbeddedCluster second = EmbeddedCluster.start(folder);
                Client client = new Client(second.port())) {
            assertThat(client.run(BY_DAY)).isEqualTo(answer);
            assertThat(client.run("VACUUM entry", "EXPLAIN ANALYZE " + BY_DAY))
                    .contains("Total Chunks: total=4 read=0");
            assertThat(client.run(BY_DAY)).isEqualTo(answer);

            Path inUse = projectionFiles(folder, "/live/").getFirst();
            byte[] sound = Files.readAllBytes(inUse);
            flipBit(inUse);
            assertThat(client.run("SELECT coppice.verify_segments()")).isEqualTo("ok");
            assertThat(client.run(BY_DAY)).isEqualTo(answer);
            client.run("VACUUM entry");
            assertThat(inUse).hasBinaryContent(sound);

            try (RandomAccessFile file = new RandomAccessFile(inUse.toFile(), "rw")) {
                file.write(new byte[sound.length]);
            }
            assertThat(client.run(BY_DAY)).isEqualTo(answer);
            client.run("VACUUM entry");
            assertThat(inUse).hasBinaryContent(sound);
        }
    }

    private static List<Path> projectionFiles(Path folder, String under) {
        return Stream.ofNullable(folder.toFile().listFiles())
                .flatMap(Stream::of)
                .flatMap(
                        file ->
                                file.isDirectory()
                                        ? projectionFiles(file.toPath(), under).stream()
                                        : Stream.of(file.toPath()))
                .filter(
                        file ->
                                file.toString().endsWith(".proj")
                                        && file.toString().contains(under))
                .sorted()
                .toList();
    }

    private static void flipBit(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(12);
            int old = file.read();
            file.seek(12);
            file.write(old ^ 1);
        }
    }
}
