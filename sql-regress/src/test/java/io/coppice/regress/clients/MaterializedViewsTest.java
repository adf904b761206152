package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What the suites cannot ask of PostgreSQL: shards, two sessions and copies.
class MaterializedViewsTest {
    private static final String TOTAL = "SELECT count(*), sum(n) FROM doubled";

    @RegisterExtension final TestDatabase database = new TestDatabase();

    @BeforeEach
    void define() throws SQLException {
        database.createDistributed("source", "id int, n int");
        database.run(
                """
                INSERT INTO source SELECT i, 1 FROM generate_series(1, 100) i;
                CREATE MATERIALIZED VIEW doubled AS SELECT id, 2 * n AS n FROM source;
                SELECT create_distributed_table('doubled', 'id');
                CREATE UNIQUE INDEX ON doubled (id);
                UPDATE source SET n = 2 WHERE id <= 10""");
    }

    @Test
    void itStaysDistributed() throws SQLException {
        database.run("REFRESH MATERIALIZED VIEW doubled");
        assertThat(database.run("EXPLAIN SELECT n FROM doubled WHERE id = 7"))
                .contains("Task Count: 1", "Index Scan");
        assertThat(database.run("SELECT n FROM doubled WHERE id = 7")).isEqualTo("4");
    }

    @Test
    void itIsNoTableToOtherStatements() {
        for (String sql :
                List.of(
                        "ALTER TABLE doubled ADD extra int",
                        "ALTER MATERIALIZED VIEW doubled DROP n",
                        "ALTER TABLE doubled ENABLE ROW LEVEL SECURITY",
                        "CREATE TABLE referring (id int REFERENCES doubled (id))",
                        "SELECT 1; LOCK doubled",
                        "MERGE INTO doubled USING source ON false WHEN MATCHED THEN DELETE")) {
            assertFails("42809", () -> database.run(sql));
        }
    }

    @Test
    void onlyAPlainRefreshKeepsReadersOut() throws SQLException {
        Connection other = database.connect("");
        run(other, "BEGIN; REFRESH MATERIALIZED VIEW CONCURRENTLY doubled");
        database.run("SET lock_timeout = '50ms'");
        assertThat(database.run(TOTAL)).isEqualTo("100|200");
        run(other, "COMMIT; BEGIN; REFRESH MATERIALIZED VIEW doubled");
        assertFails("55P03", () -> database.run(TOTAL));
        run(other, "ROLLBACK");
        assertThat(database.run(TOTAL)).isEqualTo("100|220");
    }

    @Test
    void aSecondRefreshWaitsAndThenReplacesTheRowsOfTheFirst() throws Exception {
        Connection first = database.connect("");
        Connection second = database.connect("");
        database.run("INSERT INTO source VALUES (101, 1)");
        run(first, "BEGIN; REFRESH MATERIALIZED VIEW CONCURRENTLY doubled");
        database.run("DELETE FROM source WHERE id > 5");
        FutureTask<String> waiting =
                new FutureTask<>(
                        () -> run(second, "REFRESH MATERIALIZED VIEW CONCURRENTLY doubled"));
        Thread.startVirtualThread(waiting);
        database.await(
                "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'doubled'::regclass",
                "1");
        run(first, "COMMIT");
        waiting.get();
        assertThat(database.run(TOTAL)).isEqualTo("5|20");
    }

    @Test
    void aCopyOfTheDatabaseHasItsRowsAndItsQuery() throws SQLException {
        String name = database.name() + "_copy";
        database.run("CREATE MATERIALIZED VIEW later AS TABLE doubled WITH NO DATA");
        database.run("CREATE DATABASE " + name + " TEMPLATE " + database.name());
        Connection copy = database.connectTo(name, "coppice");
        assertThat(run(copy, TOTAL)).isEqualTo("100|200");
        assertFails("55000", () -> run(copy, "TABLE later"));
        run(copy, "DELETE FROM source WHERE id > 1; REFRESH MATERIALIZED VIEW doubled");
        assertThat(run(copy, TOTAL)).isEqualTo("1|4");
    }
}
