package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/// Partitions that rows make, and that a retention drops.
class TimePartitionsTest extends TwoClients {
    private static final String PARTITIONS =
            "SELECT relid::text FROM pg_partition_tree('entry') WHERE isleaf ORDER BY 1";
    private static final String PARTITION_COUNT =
            "SELECT count(*) FROM pg_partition_tree('entry') WHERE isleaf";
    private static final String BOUNDS =
            "SELECT pg_get_expr(relpartbound, oid) FROM pg_class WHERE relispartition AND relkind = 'r' ORDER BY 1";
    private static final String COUNT = "SELECT count(*) FROM entry";

    @Override
    boolean acrossGroups() {
        return true;
    }

    private void create(String columns, String options) {
        one.run(
                "SET TIME ZONE 'UTC'",
                "CREATE TABLE entry ("
                        + columns
                        + ") PARTITION BY RANGE (at) WITH ("
                        + options
                        + ")");
        spread("entry", "id");
    }

    private void createDaily() {
        create("id int, at timestamp", "partition_interval = '1 day'");
    }

    private static String days(int count) {
        return "INSERT INTO entry SELECT n, date '2024-01-01' + n FROM generate_series(0, %d) n"
                .formatted(count - 1);
    }

    @ParameterizedTest
    @CsvSource({
        "timestamptz, 1 day, 2024-03-01 23:30-02, entry_p20240302, 2024-03-02 00:00:00+00, 2024-03-03 00:00:00+00",
        "timestamp, 6 hours, 1969-12-31 17:59:59, entry_p19691231_1200, 1969-12-31 12:00:00, 1969-12-31 18:00:00",
        "date, 1 week, 2024-03-03, entry_p20240226, 2024-02-26, 2024-03-04",
        "date, 3 months, 2024-12-31, entry_p20241001, 2024-10-01, 2025-01-01"
    })
    void aRowMakesTheIntervalAroundItWhateverTheSessionsZone(
            String type, String interval, String at, String name, String from, String to) {
        create("id int, at " + type, "partition_interval = '" + interval + "'");
        two.run("SET TIME ZONE 'Asia/Kolkata'", "INSERT INTO entry VALUES (1, '" + at + "')");

        assertThat(one.run("SELECT tableoid::regclass FROM entry")).isEqualTo(name);
        assertThat(one.run(BOUNDS))
                .isEqualTo("FOR VALUES FROM ('%s') TO ('%s')".formatted(from, to));
    }

    @Test
    void newPartitionsFitAroundOneMadeByHand() {
        create("id int, at date", "partition_interval = '1 month'");
        one.run(
                "CREATE TABLE entry_own PARTITION OF entry FOR VALUES FROM ('2024-01-10') TO ('2024-01-20')",
                days(31));

        assertThat(one.run("SELECT count(*) FROM entry GROUP BY tableoid ORDER BY min(at)"))
                .isEqualTo("9 / 10 / 12");
    }

    @Test
    void everyKindOfWriteMakesThem() throws SQLException, IOException {
        create("id int PRIMARY KEY, at date", "partition_interval = '1 day'");
        one.connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(
                        "COPY entry FROM STDIN",
                        new StringReader("1\t2024-01-01\n2\t2024-01-02\n"));
        one.run(
                "UPDATE entry SET at = at + 2",
                "INSERT INTO entry VALUES (3, '2024-01-05') ON CONFLICT DO NOTHING",
                "MERGE INTO entry USING (VALUES (3), (4)) v (id) ON entry.id = v.id"
                        + " WHEN MATCHED THEN UPDATE SET at = '2024-01-06'"
                        + " WHEN NOT MATCHED THEN INSERT VALUES (v.id, '2024-01-07')");

        assertThat(one.run("SELECT id, tableoid::regclass FROM entry ORDER BY id"))
                .isEqualTo(
                        "1|entry_p20240103 / 2|entry_p20240104 / 3|entry_p20240106 / 4|entry_p20240107");
        assertThat(one.attempt("INSERT INTO entry VALUES (4, '2024-01-08')"))
                .isEqualTo("ERROR 23505");
        assertThat(one.run(PARTITION_COUNT)).isEqualTo("7");
    }

    @Test
    void aNewPartitionHasItsParentsRules() {
        create(
                "id int REFERENCES account, at date CHECK (at < '2025-01-01'), UNIQUE (id, at)",
                "partition_interval = '1 day'");

        assertThat(one.attempt("INSERT INTO entry VALUES (3, '2024-01-01')"))
                .isEqualTo("ERROR 23503");
        assertThat(one.attempt("INSERT INTO entry VALUES (1, '2025-01-01')"))
                .isEqualTo("ERROR 23514");
        assertThat(one.attempt("INSERT INTO entry VALUES (1, '2024-01-01'), (1, '2024-01-01')"))
                .isEqualTo("ERROR 23505");
        assertThat(one.run(PARTITIONS)).isEmpty();
        one.run("INSERT INTO entry VALUES (1, '2024-01-01')");
        assertThat(one.attempt("DELETE FROM account")).isEqualTo("ERROR 23503");
    }

    @Test
    void aFunctionsStatementStartsAgainByItself() {
        createDaily();
        one.run(
                "CREATE TEMP SEQUENCE calls",
                """
                CREATE FUNCTION pg_temp.fill() RETURNS bigint LANGUAGE plpgsql AS $$
                DECLARE call bigint := nextval('calls');
                BEGIN
                    FOR n IN 1..5 LOOP
                        INSERT INTO entry VALUES (n, date '2024-01-01' + n);
                    END LOOP;
                    RETURN call;
                EXCEPTION WHEN check_violation THEN RETURN 0;
                END $$
                """);

        assertThat(one.run("SELECT pg_temp.fill()")).isEqualTo("1");
        assertThat(one.run(COUNT)).isEqualTo("5");
    }

    @Test
    void writersOfOtherPartitionsGoOnAndThoseOfTheNewOneWait() {
        createDaily();
        one.run(days(1), "BEGIN", "INSERT INTO entry VALUES (1, '2024-01-01')");
        two.run(
                "BEGIN ISOLATION LEVEL REPEATABLE READ",
                "INSERT INTO entry VALUES (2, '2024-01-01')");
        one.run("INSERT INTO entry VALUES (3, '2024-01-02')");
        two.run("INSERT INTO entry VALUES (4, '2024-01-01')");
        CompletableFuture<String> second =
                two.blockOn("INSERT INTO entry VALUES (5, '2024-01-02')");
        one.run("COMMIT");

        assertThat(second.join()).isEqualTo("1");
        assertThat(two.run(COUNT)).isEqualTo("4");
        two.run("COMMIT");
        assertThat(one.run(COUNT)).isEqualTo("6");
        assertThat(one.run(PARTITIONS)).isEqualTo("entry_p20240101 / entry_p20240102");
    }

    @ParameterizedTest
    @CsvSource({"READ COMMITTED", "REPEATABLE READ"})
    void aReaderNeverMissesARowThatMovesIntoANewPartition(String isolation) {
        createDaily();
        one.run("INSERT INTO entry VALUES (1, '2024-01-01')");
        two.run("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + isolation);

        CompletableFuture<Void> moves =
                CompletableFuture.runAsync(
                        () -> {
                            for (int day = 0; day < 60; day++) {
                                one.run("UPDATE entry SET at = at + interval '1 day'");
                            }
                        });
        Set<String> counts = new HashSet<>();
        do {
            counts.add(two.run(COUNT));
        } while (!moves.isDone());
        moves.join();

        assertThat(counts).containsExactly("1");
    }

    /// Returns the outcome of a statement that has waited for a row in a new partition.
    private String behindANewPartition(String action, String statement) {
        one.run(
                "DROP TABLE IF EXISTS host",
                "CREATE TABLE host (id int PRIMARY KEY)",
                "INSERT INTO host VALUES (1), (2)");
        create(
                "id int PRIMARY KEY, at date, serial int UNIQUE, host int REFERENCES host "
                        + action,
                "partition_interval = '1 day'");
        one.run(
                "CREATE OR REPLACE FUNCTION entries() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN PERFORM FROM entry; PERFORM pg_advisory_xact_lock(1); RETURN (SELECT count(*) FROM entry); END'",
                "INSERT INTO entry VALUES (1, '2024-01-01', 1, 1)",
                "BEGIN",
                "SELECT pg_advisory_xact_lock(1)",
                "INSERT INTO entry VALUES (2, '2024-01-02', 2, 2)");
        CompletableFuture<String> waiting = two.blockOn(statement);
        one.run("COMMIT");
        return waiting.join();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "ON DELETE NO ACTION|DELETE FROM host WHERE id = 2|ERROR 23503|2",
                "ON DELETE SET NULL|DELETE FROM host WHERE id = 2|1|0",
                "ON UPDATE CASCADE|UPDATE host SET id = 3 WHERE id = 2|1|3",
                "MATCH FULL|INSERT INTO entry VALUES (2, '2024-01-01') ON CONFLICT (id) DO UPDATE SET host = 9|ERROR 23503|2",
                "MATCH FULL|SELECT entries()|2|2"
            })
    void aStatementThatHasWaitedKnowsThePartitionMadeMeanwhile(
            String action, String statement, String outcome, String host) {
        assertThat(behindANewPartition(action, statement)).isEqualTo(outcome);
        assertThat(one.run("SELECT coalesce(host, 0) FROM entry WHERE id = 2")).isEqualTo(host);
    }

    @Test
    void anUpsertKeepsTheGlobalKeysOfAPartitionMadeMeanwhile() {
        assertThat(
                        behindANewPartition(
                                "",
                                "INSERT INTO entry VALUES (2, '2024-01-01') ON CONFLICT (id) DO UPDATE SET serial = 7"))
                .isEqualTo("1");
        assertThat(one.run("SELECT id FROM entry WHERE serial = 7")).isEqualTo("2");
    }

    @Test
    void aWriterNeedsNoRightToCreateAndGainsNone() {
        createDaily();
        one.run("CREATE ROLE sensor", "GRANT INSERT ON entry TO sensor");
        two.run("SET ROLE sensor", days(1));

        assertThat(two.attempt("TABLE entry_p20240101")).isEqualTo("ERROR 42501");
        assertThat(one.run("SELECT tableowner FROM pg_tables WHERE tablename = 'entry_p20240101'"))
                .isEqualTo("coppice");
    }

    @Test
    void strayDatesMakeABoundedNumber() {
        createDaily();
        one.run("INSERT INTO entry VALUES (1, '2024-01-01'), (2, '9024-01-01')");

        assertThat(one.attempt(days(100_000))).isEqualTo("ERROR 54000");
        assertThat(one.attempt("INSERT INTO entry VALUES (1, 'infinity')"))
                .isEqualTo("ERROR 23514");
        assertThat(one.attempt("INSERT INTO entry VALUES (1, NULL)")).isEqualTo("ERROR 23514");
        assertThat(one.run(PARTITION_COUNT)).isEqualTo("2");
    }

    @Test
    void aTimeThatIsAnotherInEachAttemptEndsTheStatement() {
        one.run(
                "CREATE TABLE entry (at date) PARTITION BY RANGE (at) WITH (partition_interval = '1 day')",
                "CREATE SEQUENCE days");

        assertThat(
                        one.attempt(
                                "INSERT INTO entry VALUES (date '2024-01-01' + nextval('days')::int)"))
                .isEqualTo("ERROR 54000");
        assertThat(one.run("SELECT last_value < 200 FROM days")).isEqualTo("t");
        assertThat(one.run(PARTITION_COUNT)).isEqualTo("0");
    }

    @Test
    void retentionDropsOnlyWhatLiesWhollyPastItAndNothingNeeds() {
        create("id int, at timestamptz", "retention = '10 days'");
        one.run(
                """
                DO $$ BEGIN
                    FOR n IN 1..4 LOOP
                        EXECUTE format('CREATE TABLE entry_%s PARTITION OF entry FOR VALUES FROM (%L) TO (%L)',
                            n, now() - n * interval '4 days' - interval '4 days', now() - n * interval '4 days');
                    END LOOP;
                END $$
                """,
                "CREATE TABLE entry_rest PARTITION OF entry DEFAULT",
                "CREATE VIEW oldest AS TABLE entry_4",
                "INSERT INTO entry SELECT n, now() - n * interval '4 days' - interval '3 days' FROM generate_series(1, 5) n",
                "VACUUM entry");

        assertThat(one.run("SELECT id FROM entry ORDER BY id")).isEqualTo("1 / 2 / 4 / 5");
        one.run("DROP VIEW oldest", "ALTER TABLE entry RESET (retention)", "VACUUM entry");
        assertThat(one.run(COUNT)).isEqualTo("4");
    }

    @Test
    void aServerDropsThemUnasked(@TempDir Path data) throws IOException, SQLException {
        try (EmbeddedCluster first = EmbeddedCluster.start(data, 0, 1, Transport.Mode.DIRECT);
                Client client = new Client(first.port())) {
            client.run(
                    "CREATE TABLE entry (id int PRIMARY KEY, at date) PARTITION BY RANGE (at) WITH (partition_interval = '1 day')",
                    "INSERT INTO entry VALUES (1, current_date), (2, current_date - 20)",
                    "ALTER TABLE entry SET (retention = '10 days')");
        }
        try (EmbeddedCluster second = EmbeddedCluster.start(data, 0, 1, Transport.Mode.DIRECT);
                Client client = new Client(second.port())) {
            while (client.run(COUNT).equals("2")) {
                client.run("SELECT pg_sleep(0.01)");
            }
            assertThat(client.run("SELECT id FROM entry")).isEqualTo("1");
            assertThat(client.run("INSERT INTO entry VALUES (2, current_date)")).isEqualTo("1");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "ALTER TABLE entry SET (retention = 30)|22023",
                "ALTER TABLE entry SET (retention = '-1 day')|22023",
                "ALTER TABLE entry SET (retention = '1 month -40 days')|22023",
                "ALTER TABLE entry SET (retention = 'soon')|22007",
                "ALTER TABLE entry SET (partition_interval = '1 second')|22023",
                "ALTER TABLE entry SET (partition_interval = '1 month 1 day')|22023",
                "ALTER TABLE account SET (retention = '1 day')|22023",
                "CREATE TABLE bad (n int) PARTITION BY RANGE (n) WITH (partition_interval = '1 day')|22023",
                "CREATE TABLE bad (d date) PARTITION BY RANGE (d) WITH (partition_interval = '1 hour')|22023",
                "CREATE TABLE bad PARTITION OF entry DEFAULT|42P17"
            })
    void refusesWhatCannotWork(String statement, String state) {
        createDaily();

        assertThat(one.attempt(statement)).isEqualTo("ERROR " + state);
    }
}
