package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// Batches of the inserts that frameworks send give PostgreSQL's answers, in few statements where they can.
@ParameterizedClass
@ValueSource(
        strings = {
            "SELECT 'local'",
            "SELECT create_distributed_table('t', 'k')",
            "SELECT create_distributed_table('t', 'id')",
            "SELECT create_reference_table('t')"
        })
class BulkInsertTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Parameter String placement;

    @BeforeEach
    void createTable() throws SQLException {
        database.run(
                "CREATE TABLE t (id serial, k int PRIMARY KEY, n int DEFAULT 7 CHECK (n >= 0), note text)");
        database.run(placement);
    }

    @Test
    void eachExecutionGetsItsOwnKeys() throws SQLException {
        assertThat(
                        batch(
                                "INSERT INTO t (k, n) VALUES (?, ?) RETURNING id, k + n",
                                9,
                                1,
                                3,
                                2,
                                7,
                                3,
                                1,
                                4,
                                5,
                                5))
                .isEqualTo("[1, 1, 1, 1, 1] 1|10 / 2|5 / 3|10 / 4|5 / 5|10");
        assertThat(database.run("SELECT currval('t_id_seq'), lastval(), nextval('t_id_seq')"))
                .isEqualTo("5|5|6");
        assertBulkRows(5);
    }

    @Test
    void valuesMayBeComputedOrDefault() throws SQLException {
        database.run("CREATE FUNCTION twice(int) RETURNS int IMMUTABLE RETURN $1 * 2");
        batch(
                "INSERT INTO t VALUES (DEFAULT, twice(?) + 1, DEFAULT, CASE WHEN ? BETWEEN 1 AND 2 THEN trim(' a ') || length(gen_random_uuid()::text) END)",
                1,
                1,
                2,
                5,
                3,
                2);
        batch(
                "INSERT INTO t (k, id) VALUES (?, coalesce(nullif(?, 0), nextval('t_id_seq')))",
                10,
                0,
                11,
                50,
                12,
                0);
        assertThat(database.run("TABLE t ORDER BY k"))
                .isEqualTo(
                        "1|3|7|a36 / 2|5|7|null / 3|7|7|a36 / 4|10|7|null / 50|11|7|null / 5|12|7|null");
        assertBulkRows(6);
    }

    @Test
    void skippedRowsCountAsNoneAndUseUpTheirValues() throws SQLException {
        database.run("INSERT INTO t (k) VALUES (2)");
        String insert = "INSERT INTO t (k, n) VALUES (?, ?) ON CONFLICT DO NOTHING";
        assertThat(batch(insert, 1, 1, 2, 2, 3, 3, 1, 4, 4, 5)).isEqualTo("[1, 0, 1, 0, 1]");
        assertThat(batch(insert + " RETURNING id, n", 4, 6, 6, 7, 6, 8, 5, 9))
                .isEqualTo("[0, 1, 0, 1] 8|7 / 10|9");
        assertThat(database.run("SELECT id, k, n FROM t ORDER BY k"))
                .isEqualTo("2|1|1 / 1|2|7 / 4|3|3 / 6|4|5 / 10|5|9 / 8|6|7");
        assertBulkRows(5);
    }

    @Test
    void anUpdateMayHaveAConditionAndParameters() throws SQLException {
        database.run("INSERT INTO t (k, n) VALUES (1, 5), (2, 5)");
        String upsert =
                "INSERT INTO t (k, n) VALUES (?, ?) ON CONFLICT (k) DO UPDATE SET k = excluded.k, n = excluded.n + ? WHERE t.n < excluded.n RETURNING old.n, n";
        assertThat(batch(upsert, 1, 4, 100, 2, 6, 100, 3, 1, 100))
                .isEqualTo("[0, 1, 1] 5|106 / null|1");
        assertThat(batch(upsert, 1, 6, 10, 3, 6, 20)).isEqualTo("[1, 1] 5|16 / 1|26");
        assertBulkRows(2);
    }

    @Test
    void aRepeatedKeyIsUpdatedInTurnAndLeavesNoGap() throws SQLException {
        int[] arguments = IntStream.rangeClosed(1, 64).map(row -> row == 40 ? 39 : row).toArray();
        String answers =
                batch(
                        "INSERT INTO t (k) VALUES (?) ON CONFLICT (k) DO UPDATE SET n = t.n + excluded.id RETURNING id, n",
                        arguments);
        assertThat(answers)
                .doesNotContain(", 0")
                .contains("38|7 / 39|7 / 39|47 / 41|7")
                .endsWith("64|7");
        assertThat(database.run("SELECT count(*), bool_and(id = k), nextval('t_id_seq') FROM t"))
                .isEqualTo("63|t|65");
        assertBulkRows(56);
    }

    @Test
    void anErrorComesFromItsOwnExecution() throws SQLException {
        int[] arguments =
                IntStream.rangeClosed(1, 40)
                        .flatMap(row -> IntStream.of(row, row == 30 ? -1 : 1))
                        .toArray();
        assertThatThrownBy(
                        () -> batch("INSERT INTO t (k, n) VALUES (?, ?) RETURNING id", arguments))
                .hasMessageStartingWith("Batch entry 29 ")
                .hasMessageContaining("(30, 30, -1, null)");
        assertThat(database.run("SELECT count(*), currval('t_id_seq') FROM t")).isEqualTo("0|30");
    }

    @Test
    void aKeyThatALaterRowFreesIsStillTaken() throws SQLException {
        database.run(
                "ALTER TABLE t ADD UNIQUE (n) DEFERRABLE; INSERT INTO t (k, n) VALUES (1, 1), (2, 2)");
        assertFails(
                "23505",
                () ->
                        batch(
                                "INSERT INTO t (k, n) VALUES (?, ?) ON CONFLICT (k) DO UPDATE SET n = excluded.n",
                                1,
                                2,
                                2,
                                1));
    }

    @Test
    void valuesThatDependOnEarlierRowsSeeThem() throws SQLException {
        database.run(
                "CREATE FUNCTION total() RETURNS bigint STABLE RETURN (SELECT count(*) FROM t)");
        assertThat(batch("INSERT INTO t (k, n) VALUES (?, total()) RETURNING n", 1, 2))
                .isEqualTo("[1, 1] 0 / 1");
        assertThat(
                        batch(
                                "INSERT INTO t (k, n) VALUES (?, (SELECT max(k) FROM t)) RETURNING n",
                                3,
                                4))
                .isEqualTo("[1, 1] 2 / 3");
        assertThat(batch("INSERT INTO t (k) VALUES (?) RETURNING id, currval('t_id_seq')", 5, 6))
                .isEqualTo("[1, 1] 5|5 / 6|6");
        assertThat(batch("INSERT INTO t (k) VALUES (?) RETURNING id, nextval('t_id_seq')", 7, 8))
                .isEqualTo("[1, 1] 7|8 / 9|10");
        assertThat(batch("INSERT INTO t (k) VALUES (? * generate_series(1, 2))", 10, 11))
                .isEqualTo("[2, 2]");
        assertBulkRows(0);
    }

    @Test
    void aColumnThatTakesItsDefaultNeedsThePrivilege() throws SQLException {
        String role = database.name() + "_writer";
        database.run(
                "CREATE ROLE "
                        + role
                        + "; GRANT INSERT (id, k) ON t TO "
                        + role
                        + "; SET ROLE "
                        + role);
        assertFails("42501", () -> batch("INSERT INTO t VALUES (1, ?, DEFAULT)", 1, 2));
        database.run("RESET ROLE; DROP TABLE t; DROP ROLE " + role);
    }

    @Test
    void aWaitingUpsertHoldsNoLaterKey() throws Exception {
        database.run("INSERT INTO t (k, n) SELECT generate_series(1, 20), 0");
        Connection other = database.connect("");
        TestDatabase.run(other, "BEGIN; UPDATE t SET n = 1 WHERE k = 1");
        FutureTask<String> upsert =
                new FutureTask<>(
                        () ->
                                batch(
                                        "INSERT INTO t (k) VALUES (?) ON CONFLICT (k) DO UPDATE SET n = t.n * 10",
                                        IntStream.rangeClosed(1, 20).toArray()));
        Thread.startVirtualThread(upsert);
        TestDatabase.run(other, "SELECT pg_sleep(0.2); UPDATE t SET n = 1 WHERE k > 1; COMMIT");
        upsert.get();
        assertThat(database.run("SELECT sum(n) FROM t")).isEqualTo("200");
    }

    @Test
    void eachExecutionIsDescribedAndAnsweredInItsPlace() throws Exception {
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send(
                    'P',
                    "s",
                    "INSERT INTO t (k) VALUES ($1) ON CONFLICT DO NOTHING RETURNING k",
                    (short) 0);
            for (char key : "1123".toCharArray()) {
                short format = (short) (key % 2);
                client.send('B', "", "s", (short) 0, (short) 1, 1, key, (short) 1, format)
                        .send('D', 'P', "")
                        .send('E', "", key == '3' ? 1 : 0);
            }
            assertThat(client.send('S').answers())
                    .isEqualTo(
                            "1 2 T D C(INSERT 0 1) 2 T C(INSERT 0 0) 2 T D C(INSERT 0 1) 2 T D s Z(I)");
        }
        assertBulkRows(2);
    }

    private void assertBulkRows(int rows) throws SQLException {
        assertThat(
                        database.run(
                                "SELECT coalesce(sum(rows), 0) FROM coppice.stat_statements WHERE database_name = current_database() AND query LIKE 'BATCH%'"))
                .isEqualTo(Integer.toString(rows));
    }

    /// The counts, and the rows returned. Each execution takes as many arguments as there are parameters.
    private String batch(String sql, int... arguments) throws SQLException {
        boolean returns = sql.contains("RETURNING");
        long width = sql.chars().filter(letter -> letter == '?').count();
        try (PreparedStatement insert =
                database.connection()
                        .prepareStatement(
                                sql,
                                returns
                                        ? Statement.RETURN_GENERATED_KEYS
                                        : Statement.NO_GENERATED_KEYS)) {
            for (int i = 0; i < arguments.length; i++) {
                insert.setInt((int) (i % width) + 1, arguments[i]);
                if ((i + 1) % width == 0) {
                    insert.addBatch();
                }
            }
            String counts = Arrays.toString(insert.executeBatch());
            return returns ? counts + " " + TestDatabase.rows(insert.getGeneratedKeys()) : counts;
        }
    }
}
