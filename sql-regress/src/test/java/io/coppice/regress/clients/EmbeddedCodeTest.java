package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.transactions.Client;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Bodies that plans and tables hold, where no recorded suite can tell.
class EmbeddedCodeTest {
    private static Path folder;
    private static EmbeddedCluster cluster;
    private static Client client;

    @BeforeAll
    static void start(@TempDir Path scratch) throws Exception {
        folder = scratch;
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
        client.run(
                """
                CREATE TABLE t (id int PRIMARY KEY, n int, at timestamptz);
                SELECT create_distributed_table('t', 'id');
                INSERT INTO t SELECT n, n FROM generate_series(1, 2000) n;
                CREATE FUNCTION root(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
                DECLARE r int := 0;
                BEGIN
                  WHILE (r + 1) * (r + 1) <= n LOOP r := r + 1; END LOOP;
                  RETURN r;
                END $$;
                CREATE INDEX by_root ON t (root(n));
                CREATE FUNCTION endless(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS
                  'BEGIN LOOP BEGIN LOOP END LOOP; EXCEPTION WHEN OTHERS OR query_canceled THEN NULL; END; END LOOP; END';
                CREATE FUNCTION noisy(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RAISE NOTICE ''n''; RETURN n; END';
                CREATE FUNCTION reads(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT max(id) FROM t); END';
                CREATE FUNCTION recurs(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN recurs(n); END';
                CREATE FUNCTION shown(at timestamptz) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN concat(at); END';
                CREATE FUNCTION counts(n int) RETURNS bigint IMMUTABLE RETURN (SELECT count(*) FROM t);
                CREATE FUNCTION listed(at timestamptz) RETURNS jsonb IMMUTABLE RETURN (SELECT jsonb_agg(at) FROM generate_series(1, 2));
                CREATE FUNCTION days(at timestamptz) RETURNS bigint IMMUTABLE RETURN (SELECT count(*) FROM generate_series(at, at + '25 hours', '1 day'));
                CREATE FUNCTION triangle(n int) RETURNS bigint IMMUTABLE RETURN (SELECT sum(i) FROM generate_series(1, n) i);
                CREATE FUNCTION digit_sum(n int) RETURNS bigint IMMUTABLE LANGUAGE sql AS
                  'SELECT sum(digit::int) FROM string_to_table(n::text, NULL) digit';
                CREATE INDEX by_digits ON t (digit_sum(n));
                CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.at := now(); RETURN NEW; END';
                CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION stamp();
                ANALYZE t""");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE INDEX ON t (noisy(n))",
                "CREATE INDEX ON t (reads(n))",
                "CREATE INDEX ON t (recurs(n))",
                "CREATE INDEX ON t (shown(at))",
                "CREATE INDEX ON t (counts(n))",
                "CREATE INDEX ON t (listed(at))",
                "CREATE INDEX ON t (days(at))",
                "CREATE OR REPLACE FUNCTION root(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN 1; END'"
            })
    void whatCouldLeaveAnIndexWrongIsRefused(String sql) {
        assertThat(client.attempt(sql)).isEqualTo("ERROR 0A000");
    }

    @Test
    void anIndexServesQueriesAfterARenameAndARestart() throws Exception {
        client.run("ALTER FUNCTION root RENAME TO floor_root");
        client.close();
        cluster.close();
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
        String query = "SELECT sum(n) FROM t WHERE floor_root(n) = 1";
        assertThat(client.run("EXPLAIN " + query)).contains("by_root");
        assertThat(client.run(query)).isEqualTo("6");
        client.run("ALTER FUNCTION floor_root RENAME TO root");

        String overRows = "SELECT sum(n) FROM t WHERE digit_sum(n) = 1";
        assertThat(client.run("EXPLAIN " + overRows)).contains("by_digits");
        assertThat(client.run(overRows)).isEqualTo("1111");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE t SET n = n WHERE id = 5", "INSERT INTO t VALUES (0, 0)"})
    void aTriggerLeavesOneRowToOneTask(String sql) {
        assertThat(client.run("EXPLAIN " + sql))
                .containsOnlyOnce("Task Count")
                .contains("Task Count: 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT endless(n) FROM t",
                "SELECT endless(1)",
                "SELECT * FROM t WHERE id = endless(1)",
                "DO 'DECLARE n int := endless(1); BEGIN END'"
            })
    void anEndlessLoopAnswersATimeout(String sql) throws Exception {
        try (Client own = new Client(cluster.port())) {
            own.run("SET statement_timeout = 200");
            assertThat(own.attempt(sql)).isEqualTo("ERROR 57014");
        }
    }

    @Test
    void theLoopsOfAKeyAreBounded() {
        assertThat(client.attempt("CREATE INDEX ON t (endless(n))")).isEqualTo("ERROR 54000");
    }

    @Test
    void theRowsOfAQueryAreBoundedOnlyWhereATableKeepsIt() {
        client.run("CREATE TABLE checked (n int CHECK (triangle(n) > 0))");
        assertThat(client.attempt("INSERT INTO checked VALUES (2000000000)"))
                .isEqualTo("ERROR 54000");
        assertThat(client.attempt("CREATE INDEX ON t (triangle(n + 1000000))"))
                .isEqualTo("ERROR 54000");
        assertThat(client.run("SELECT triangle(n * 2000000) FROM t WHERE id = 1"))
                .isEqualTo("2000001000000");
    }

    @Test
    void anErrorTellsItsLineAndItsCallers() {
        client.run(
                "CREATE FUNCTION outer_root(n int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN root(n); END'");
        assertThatThrownBy(
                        () -> client.execute("SELECT outer_root(2147483647) FROM t WHERE id = 1"))
                .hasMessageContaining(
                        "PL/pgSQL function root(integer) line 4 at WHILE\nPL/pgSQL function outer_root(integer) line 1 at RETURN");
    }

    @Test
    void aPrivilegeIsNeededOnlyWhereTheBodyGets() throws Exception {
        client.run(
                """
                CREATE ROLE guest;
                CREATE FUNCTION secret() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 7; END';
                REVOKE EXECUTE ON FUNCTION secret FROM PUBLIC;
                CREATE FUNCTION asks(yes bool) RETURNS int LANGUAGE plpgsql AS 'BEGIN IF yes THEN RETURN secret(); END IF; RETURN 0; END'""");
        try (Client guest = new Client(cluster.port())) {
            guest.run("SET ROLE guest");
            assertThat(guest.run("SELECT asks(false)")).isEqualTo("0");
            assertThat(guest.attempt("SELECT asks(true)")).isEqualTo("ERROR 42501");
        }
    }

    @Test
    void aViolationNamesTheFunctionOfItsKey() {
        client.run("CREATE TABLE once (n int)", "CREATE UNIQUE INDEX ON once (root(n))");
        assertThatThrownBy(() -> client.execute("INSERT INTO once VALUES (4), (5)"))
                .hasMessageContaining("Key (root(n))=(2) already exists.");
    }

    @Test
    void anInsertOfManyFiringsFailsAsThatOfOneWould() {
        client.run(
                """
                CREATE TABLE given (n int);
                CREATE TABLE small (n int CHECK (n < 7));
                CREATE FUNCTION pass_on() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO small VALUES (NEW.n); RETURN NULL; END';
                CREATE TRIGGER pass_on AFTER INSERT ON given FOR EACH ROW EXECUTE FUNCTION pass_on()""");
        assertThatThrownBy(() -> client.execute("INSERT INTO given SELECT generate_series(1, 9)"))
                .hasMessageContaining("Failing row contains (7).")
                .hasMessageContaining("PL/pgSQL function pass_on() line 1 at SQL statement");
        assertThat(client.run("SELECT count(*) FROM small")).isEqualTo("0");
    }
}
