package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What the suites cannot ask of PostgreSQL: plans, two sessions, batches and copies.
class RowSecurityTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();
    private String role;
    private Connection tenant;

    @BeforeEach
    void define() throws SQLException {
        role = database.name() + "_tenant";
        database.createDistributed(
                "note", "tenant int, id int, body text, PRIMARY KEY (tenant, id)");
        database.run(
                """
                INSERT INTO note SELECT i %% 10, i, 'note ' || i FROM generate_series(1, 20000) i;
                CREATE ROLE %1$s LOGIN;
                GRANT ALL ON note TO %1$s;
                ALTER TABLE note ENABLE ROW LEVEL SECURITY;
                CREATE POLICY own ON note TO %1$s USING (tenant = current_setting('app.tenant')::int)"""
                        .formatted(role));
        database.run("ANALYZE note");
        tenant = database.connectTo(database.name(), role);
        run(tenant, "SET app.tenant = 3");
    }

    @Test
    void aPolicyCannotReadARowsAddress() {
        TestDatabase.assertFails(
                "0A000",
                () -> database.run("CREATE POLICY placed ON note USING (ctid IS NOT NULL)"));
    }

    @Test
    void aPolicyPrunesAndLeakproofConditionsUseIndexes() throws SQLException {
        for (String sql :
                new String[] {
                    "SELECT * FROM note WHERE id = 13 AND body LIKE 'n%'",
                    "SELECT * FROM note WHERE id = abs(length(current_user))",
                    "SELECT * FROM (VALUES (3), (13)) wanted (id) JOIN note USING (id)",
                    "UPDATE note SET body = '' WHERE id = 13"
                }) {
            assertThat(run(tenant, "EXPLAIN ANALYZE " + sql))
                    .contains("Task Count: 1", "Index Scan using note_pkey")
                    .containsPattern("Index Cond: .*\\(id = ")
                    .doesNotContain("Seq Scan", "Distributed Subplan");
        }
    }

    @Test
    void explainCountsNoHiddenRows() throws SQLException {
        String explain = "EXPLAIN ANALYZE SELECT * FROM note WHERE body > 'note 5'";
        assertThat(database.run(explain)).contains("rows=", "Total Chunks");
        assertThat(run(tenant, explain))
                .contains("Execution Time")
                .doesNotContain("rows=", "Chunks");
    }

    @Test
    void plansAreNotSharedBetweenRolesOrKeptAfterAChange() throws SQLException {
        for (int id = 10; id < 20; id++) {
            String sql = "SELECT count(*) FROM note WHERE id = " + id;
            assertThat(database.run(sql)).isEqualTo("1");
            assertThat(run(tenant, sql)).isEqualTo(id == 13 ? "1" : "0");
        }
        String count = "SELECT count(*) FROM note";
        assertThat(run(tenant, count)).isEqualTo("2000");
        database.run("ALTER ROLE " + role + " BYPASSRLS");
        assertThat(run(tenant, count)).isEqualTo("20000");
        database.run(
                "ALTER ROLE " + role + " NOBYPASSRLS; ALTER POLICY own ON note USING (id < 5)");
        assertThat(run(tenant, count)).isEqualTo("4");
    }

    @Test
    void everyRowOfABatchIsChecked() throws SQLException {
        try (PreparedStatement insert = tenant.prepareStatement("INSERT INTO note VALUES (?, ?)")) {
            addRows(insert, -1);
            insert.executeBatch();
            database.run("DELETE FROM note WHERE id < 0");
            addRows(insert, 150);
            assertFails("42501", insert::executeBatch);
        }
        assertThat(database.run("SELECT count(*) FROM note WHERE id < 0 AND tenant <> 3"))
                .isEqualTo("0");
    }

    private static void addRows(PreparedStatement insert, int foreign) throws SQLException {
        for (int i = 1; i <= 200; i++) {
            insert.setInt(1, i == foreign ? 4 : 3);
            insert.setInt(2, -i);
            insert.addBatch();
        }
    }

    @Test
    void anUpsertCannotProbeAHiddenRow() throws SQLException {
        database.run("CREATE UNIQUE INDEX ON note (id)");
        for (String guess : new String[] {"note 14", "other"}) {
            assertFails(
                    "42501",
                    () ->
                            run(
                                    tenant,
                                    "INSERT INTO note VALUES (3, 14) ON CONFLICT (id) DO UPDATE SET body = '' WHERE note.body = '"
                                            + guess
                                            + "'"));
        }
    }

    @Test
    void aCopyOfTheDatabaseHasEveryRowAndThePolicy() throws SQLException {
        String copy = database.name() + "_copy";
        database.run(
                "ALTER ROLE %1$s CREATEDB; ALTER DATABASE %2$s OWNER TO %1$s"
                        .formatted(role, database.name()));
        run(tenant, "CREATE DATABASE " + copy + " TEMPLATE " + database.name());
        assertThat(run(database.connectTo(copy, "coppice"), "SELECT count(*) FROM note"))
                .isEqualTo("20000");
        Connection inCopy = database.connectTo(copy, role);
        run(inCopy, "SET app.tenant = 4");
        assertThat(run(inCopy, "SELECT count(*), min(id) FROM note")).isEqualTo("2000|4");
    }
}
