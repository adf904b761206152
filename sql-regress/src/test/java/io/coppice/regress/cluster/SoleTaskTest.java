package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.regress.transactions.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Statements of one request, on a coordinator that does not lead the catalog.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
@Tag("cluster")
class SoleTaskTest {
    /// Two rounds of renewals, after which a coordinator trusts its catalog again.
    private static final String QUIET = "SELECT pg_sleep(0.6)";

    private Nodes nodes;
    private Client near;
    private Client far;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        nodes = new Nodes(folder);
        nodes.start(2, 1);
        near = nodes.connect();
        far = new Client(nodes.startCoordinator("second", "coordinator", "second").port());
    }

    @AfterAll
    void stop() throws Exception {
        near.close();
        far.close();
        nodes.close();
    }

    private void create(String table) {
        near.run(
                "CREATE TABLE " + table + " (id int PRIMARY KEY, n int)",
                "SELECT create_distributed_table('" + table + "', 'id')",
                "INSERT INTO " + table + " SELECT id, 0 FROM generate_series(1, 2000) id",
                QUIET);
    }

    @Test
    void aReadSeesWhatAnotherCoordinatorHasJustCommitted() {
        create("fresh");
        for (int round = 1; round <= 100; round++) {
            near.run("UPDATE fresh SET n = n + 1 WHERE id <= 8");
            assertThat(far.run("SELECT n FROM fresh WHERE id = " + (1 + round % 8)))
                    .isEqualTo("" + round);
            near.run("UPDATE fresh SET n = n + 1 WHERE id = 9");
            assertThat(far.run("SELECT n FROM fresh WHERE id = 9")).isEqualTo("" + round);
        }
    }

    @Test
    void definitionsAndPrivilegesAreCurrentAtOnce() {
        create("guarded");
        near.run("CREATE ROLE clerk", "GRANT SELECT ON guarded TO clerk", QUIET);
        far.run("SET ROLE clerk");
        assertThat(far.run("SELECT n FROM guarded WHERE id = 1")).isEqualTo("0");
        near.run("REVOKE SELECT ON guarded FROM clerk");
        assertThat(far.attempt("SELECT n FROM guarded WHERE id = 1")).isEqualTo("ERROR 42501");

        far.run("RESET ROLE", QUIET);
        near.run("CREATE VIEW newest AS SELECT n + 7 FROM guarded WHERE id = 1");
        assertThat(far.run("SELECT * FROM newest")).isEqualTo("7");
    }

    @Test
    void aRowNeverComesWithoutTheDefinitionsOfItsCommit() {
        near.run(
                "CREATE TABLE latest (id int PRIMARY KEY, name text)",
                "INSERT INTO latest VALUES (1, 'latest')",
                QUIET);
        CompletableFuture<Void> commits =
                CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 60; i++) {
                                near.run(
                                        "BEGIN",
                                        "CREATE VIEW v" + i + " AS SELECT 1",
                                        "UPDATE latest SET name = 'v" + i + "'",
                                        "COMMIT");
                            }
                        });
        Set<String> found = new HashSet<>();
        do {
            found.add(far.run("SELECT to_regclass(name) IS NOT NULL FROM latest WHERE id = 1"));
        } while (!commits.isDone());
        commits.join();

        assertThat(found).containsExactly("t");
    }

    @Test
    void aTransactionReadsItsOwnWritesAndARepeatableOneKeepsItsSnapshot() {
        create("own");
        far.run("BEGIN", "INSERT INTO own VALUES (0, 5)", "UPDATE own SET n = 6 WHERE id = 0");
        assertThat(far.run("SELECT n FROM own WHERE id = 0")).isEqualTo("6");
        far.run("ROLLBACK", "BEGIN ISOLATION LEVEL REPEATABLE READ");
        assertThat(far.run("SELECT n FROM own WHERE id = 1")).isEqualTo("0");
        near.run("UPDATE own SET n = 1 WHERE id = 1");
        assertThat(far.run("SELECT n FROM own WHERE id = 1")).isEqualTo("0");
        far.run("COMMIT");
        assertThat(far.run("SELECT count(*) FROM own WHERE id = 0")).isEqualTo("0");
    }

    @Test
    void aWriteThatJoinsItsGroupCanFailAndBeUndone() {
        create("undone");
        far.run("BEGIN", "SAVEPOINT before");
        assertThat(far.attempt("INSERT INTO undone VALUES (1, 1)")).isEqualTo("ERROR 23505");
        far.run("ROLLBACK TO before", "UPDATE undone SET n = 2 WHERE id = 1");
        CompletableFuture<String> waiting =
                near.blockOn("UPDATE undone SET n = n + 1 WHERE id = 1");
        far.run("COMMIT");
        assertThat(waiting.join()).isEqualTo("1");
        assertThat(far.run("SELECT n FROM undone WHERE id = 1")).isEqualTo("3");
    }

    @Test
    void anInsertChecksItsForeignKeyAgainstTheNewestRows() {
        create("parent");
        near.run(
                "CREATE TABLE child (id int REFERENCES parent)",
                "SELECT create_distributed_table('child', 'id')",
                QUIET,
                "INSERT INTO parent VALUES (0, 0)",
                "DELETE FROM parent WHERE id = 1");
        assertThat(far.attempt("INSERT INTO child VALUES (0)")).isEqualTo("1");
        assertThat(far.attempt("INSERT INTO child VALUES (1)")).isEqualTo("ERROR 23503");
    }
}
