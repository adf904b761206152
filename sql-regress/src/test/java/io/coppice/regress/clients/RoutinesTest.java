package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.transactions.Client;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Where functions differ from PostgreSQL's, so that no recorded suite can tell.
class RoutinesTest {
    private static EmbeddedCluster cluster;
    private static Client client;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
        client.run(
                """
                CREATE TABLE t (n int);
                INSERT INTO t VALUES (1), (2);
                CREATE FUNCTION step(n int) RETURNS int IMMUTABLE RETURN n + 1;
                CREATE FUNCTION two_steps(n int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT step(step(n))';
                CREATE FUNCTION rows_in_t(int) RETURNS bigint IMMUTABLE RETURN (SELECT count(*) FROM t);
                CREATE FUNCTION add_row() RETURNS int LANGUAGE sql AS 'INSERT INTO t VALUES (0) RETURNING n';
                CREATE FUNCTION empty_t() RETURNS void LANGUAGE sql AS 'TRUNCATE t';
                CREATE FUNCTION finish() RETURNS void LANGUAGE sql AS 'COMMIT';
                CREATE INDEX ON t (two_steps(n))""");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OR REPLACE FUNCTION step(n int) RETURNS int IMMUTABLE RETURN n + 2",
                "ALTER FUNCTION two_steps VOLATILE",
                "CREATE INDEX ON t (rows_in_t(n))",
                "CREATE DOMAIN d AS int CHECK (rows_in_t(VALUE) > 0)",
                "SELECT CASE WHEN n = 9 THEN (SELECT add_row()) END FROM t",
                "SELECT finish()",
                "CREATE FUNCTION f() RETURNS int LANGUAGE c AS 'library'",
                "DO 'DECLARE r t; BEGIN FOR r IN SELECT * FROM t LOOP PERFORM r.ctid; END LOOP; END'",
                "DO 'DECLARE r record; BEGIN FOR r IN CALL p() LOOP END LOOP; END'",
                "DECLARE c CURSOR WITH HOLD FOR SELECT 1; DO $$ DECLARE c refcursor := 'c'; BEGIN MOVE c; END $$",
                "CREATE FUNCTION f() RETURNS int SET role = coppice RETURN 1",
                "CREATE FUNCTION f() RETURNS void BEGIN ATOMIC MERGE INTO t USING t u ON true WHEN MATCHED THEN DELETE; END"
            })
    void whatCouldGoWrongIsRefusedAndChangesNothing(String sql) throws Exception {
        assertThat(client.attempt(sql)).isEqualTo("ERROR 0A000");
        assertThat(client.run("SELECT count(*), sum(two_steps(n)) FROM t")).isEqualTo("2|7");
    }

    private static List<String> noticesOf(String sql) throws SQLException {
        List<String> notices = new ArrayList<>();
        try (Statement statement = client.connection.createStatement()) {
            try {
                statement.execute(sql);
            } catch (SQLException e) {
                notices.add("then " + e.getSQLState());
            }
            for (SQLWarning each = statement.getWarnings();
                    each != null;
                    each = each.getNextWarning()) {
                notices.add(each.getSQLState() + " " + each.getMessage());
            }
        }
        return notices;
    }

    @Test
    void noticesOutliveTheBlocksAndStatementsThatFail() throws Exception {
        String body =
                """
                BEGIN
                  RAISE DEBUG 'hidden';
                  BEGIN RAISE NOTICE 'one %', true; PERFORM 1 / 0; EXCEPTION WHEN OTHERS THEN RAISE WARNING 'two'; END;
                  RAISE 'three' USING ERRCODE = 'ZX003';
                END""";
        client.run("CREATE FUNCTION noisy() RETURNS void LANGUAGE plpgsql AS $$" + body + "$$");
        for (String sql : List.of("SELECT noisy()", "DO $$" + body + "$$")) {
            assertThat(noticesOf(sql)).containsExactly("then ZX003", "00000 one t", "01000 two");
        }
    }

    @Test
    void aStatementThatStartsAgainLeavesNoTraceInTheVariables() throws Exception {
        client.run(
                "CREATE TABLE tally (id int PRIMARY KEY, n int)",
                "INSERT INTO tally VALUES (1, 0)",
                "CREATE TABLE seen (turns int, n int)");
        String body =
                """
                DECLARE turns int := 0; last int;
                BEGIN
                  turns := turns + 1;
                  UPDATE tally SET n = n + 1 RETURNING n INTO last;
                  INSERT INTO seen VALUES (turns, last);
                EXCEPTION WHEN OTHERS THEN NULL;
                END""";
        client.run("CREATE FUNCTION bump() RETURNS void LANGUAGE plpgsql AS $$" + body + "$$");
        try (Client other = new Client(cluster.port())) {
            for (String sql : List.of("SELECT bump()", "DO $$" + body + "$$")) {
                other.run("BEGIN", "UPDATE tally SET n = n + 10");
                CompletableFuture<String> waiting = client.blockOn(sql);
                other.run("COMMIT");
                assertThat(waiting.join()).doesNotStartWith("ERROR");
            }
        }
        assertThat(client.run("SELECT * FROM seen ORDER BY n")).isEqualTo("1|11 / 1|22");
    }

    @Test
    void aDriverCallsAProcedureThatCommitsAndGivesOutputs() throws Exception {
        client.run(
                "CREATE TABLE kept (n int)",
                "CREATE PROCEDURE keep(INOUT n int, OUT said text) LANGUAGE plpgsql AS 'BEGIN INSERT INTO kept VALUES (n); COMMIT; INSERT INTO kept VALUES (0); ROLLBACK; n := 2 * n; said := n; END'");
        try (CallableStatement call = client.connection.prepareCall("CALL keep(?, ?)")) {
            call.setMaxRows(1);
            call.registerOutParameter(1, Types.INTEGER);
            call.registerOutParameter(2, Types.VARCHAR);
            call.setNull(2, Types.VARCHAR);
            for (int n = 1; n <= 8; n++) {
                call.setInt(1, n);
                call.execute();
                assertThat(call.getInt(1)).isEqualTo(2 * n);
                assertThat(call.getString(2)).isEqualTo(Integer.toString(2 * n));
            }
        }
        assertThat(client.run("SELECT count(*), sum(n) FROM kept")).isEqualTo("8|36");
    }

    @Test
    void aStatementStartsAgainWithoutItsCursorsButNeverPastAnOlderOne() throws Exception {
        client.run(
                """
                CREATE TABLE hot (n int);
                INSERT INTO hot VALUES (0);
                CREATE FUNCTION opened(c refcursor) RETURNS refcursor LANGUAGE plpgsql AS 'BEGIN OPEN c FOR VALUES (1), (2); RETURN c; END';
                CREATE FUNCTION add_next(c refcursor) RETURNS int LANGUAGE plpgsql AS
                  'DECLARE m int; BEGIN FETCH c INTO m; UPDATE hot SET n = n + m; RETURN m; END'""");
        try (Client other = new Client(cluster.port())) {
            client.run("BEGIN", "SELECT opened('older')");
            other.run("BEGIN", "UPDATE hot SET n = 10");
            CompletableFuture<String> waiting = client.blockOn("SELECT add_next('older')");
            other.run("COMMIT");
            assertThat(waiting.join()).isEqualTo("ERROR 40001");
            client.run("ROLLBACK");

            other.run("BEGIN", "UPDATE hot SET n = 20");
            waiting = client.blockOn("SELECT add_next(opened('own'))");
            other.run("COMMIT");
            assertThat(waiting.join()).isEqualTo("1");
        }
        assertThat(client.run("SELECT n FROM hot")).isEqualTo("21");
    }

    @Test
    void anIndexOutlivesAReplacementThatComputesTheSame() throws Exception {
        client.run(
                "CREATE OR REPLACE FUNCTION step(n int) RETURNS int IMMUTABLE COST 1 RETURN $1 + 1");
        assertThat(client.run("SELECT n FROM t WHERE two_steps(n) = 4")).isEqualTo("2");
        assertThat(client.attempt("DROP FUNCTION step")).isEqualTo("ERROR 2BP01");
    }

    @Test
    void aFunctionCannotRedefineATableThatItsCallerReads() throws Exception {
        assertThat(client.attempt("SELECT empty_t() FROM t")).isEqualTo("ERROR 55006");
    }

    @Test
    void aFunctionDoesNotMissTheRowThatItHasMovedToAnotherShard() throws Exception {
        client.run(
                """
                CREATE TABLE moving (id int, n int);
                SELECT create_distributed_table('moving', 'id');
                INSERT INTO moving VALUES (1, 0);
                CREATE FUNCTION move_twice() RETURNS void LANGUAGE plpgsql AS $$
                DECLARE c CURSOR FOR SELECT * FROM moving FOR UPDATE;
                BEGIN
                  FOR r IN c LOOP
                    UPDATE moving SET id = id + 1 WHERE CURRENT OF c;
                    UPDATE moving SET n = 1 WHERE CURRENT OF c;
                  END LOOP;
                END $$""");
        assertThat(client.attempt("SELECT move_twice()")).isEqualTo("ERROR 0A000");
        assertThat(client.run("SELECT * FROM moving")).isEqualTo("1|0");
    }
}
