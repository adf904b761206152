package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Seeing what sessions do and wait for, and stopping them.
class ActivityTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Test
    void aWaitForARowShowsItsBlockerAndEndsWhenThatIsTerminated() throws Exception {
        database.createDistributed("t", "id int PRIMARY KEY, n int");
        database.run("INSERT INTO t VALUES (1, 0)");
        Connection holder = database.connect("ApplicationName=holder");
        Connection waiter = database.connect("ApplicationName=waiter");
        String holderId = TestDatabase.run(holder, "SELECT pg_backend_pid()");
        TestDatabase.run(holder, "BEGIN; UPDATE t SET n = 100 WHERE id = 1");
        Future<String> update =
                inBackground(waiter, "UPDATE t SET n = n + 1 WHERE id = 1 RETURNING n");

        database.await(
                of("waiter", "state, wait_event_type, wait_event, pg_blocking_pids(pid)"),
                "active|Lock|transactionid|{" + holderId + "}");
        assertThat(database.run(of("holder", "state, xact_start <= query_start, client_addr")))
                .isEqualTo("idle in transaction|t|127.0.0.1");
        assertThat(
                        database.run(
                                "SELECT mode, granted FROM pg_locks WHERE relation = 't'::regclass AND pid = "
                                        + holderId))
                .isEqualTo("RowExclusiveLock|t");
        assertThat(database.run("SELECT pg_terminate_backend(" + holderId + ")")).isEqualTo("t");

        assertThat(update.get()).isEqualTo("1");
        database.await(of("holder", "count(*)"), "0");
    }

    @Test
    void aWaitForATableIsCancelledAndItsSessionLivesOn() throws Exception {
        database.createDistributed("t", "id int");
        Connection waiter = database.connect("ApplicationName=waiter");
        database.run("BEGIN; LOCK t; SELECT pg_advisory_xact_lock(7)");
        Future<String> count = inBackground(waiter, "SELECT count(*) FROM t");

        database.await(
                "SELECT locktype, relation::regclass::text, objid, mode, granted FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database() ORDER BY 1, 4",
                "advisory|null|7|ExclusiveLock|t / relation|t|null|AccessExclusiveLock|t / relation|t|null|AccessShareLock|f");
        assertThat(database.run(of("waiter", "pg_cancel_backend(pid)"))).isEqualTo("t");

        assertThatThrownBy(count::get)
                .hasMessageContaining("canceling statement due to user request");
        assertThat(TestDatabase.run(waiter, "SELECT 1")).isEqualTo("1");
    }

    @Test
    void aPasswordReachesNoStatistics() throws SQLException {
        Connection admin = database.connect("ApplicationName=admin");
        TestDatabase.run(admin, "BEGIN; CREATE ROLE careful PASSWORD 'hunter2'");

        assertThat(database.run(of("admin", "query"))).endsWith("CREATE ROLE careful PASSWORD ?");
        assertThat(database.run("SELECT query FROM coppice.stat_statements"))
                .doesNotContain("hunter2");
    }

    @Test
    void sizesCountAllShardsAndIndexes() throws SQLException {
        database.createDistributed("t", "id int PRIMARY KEY, note text");
        database.run("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(1, 20000) n");
        database.run("VACUUM t");

        assertThat(
                        database.run(
                                """
            SELECT pg_relation_size('t') > 20000 * 16, pg_relation_size('t', 'main') = pg_table_size('t'), pg_relation_size('t', 'vm'),
                pg_indexes_size('t') = pg_relation_size('t_pkey'), pg_total_relation_size('t') = pg_table_size('t') + pg_indexes_size('t'),
                pg_database_size(oid) = pg_total_relation_size('t'), pg_database_size(datname) = pg_database_size(oid)
            FROM pg_database WHERE datname = current_database()"""))
                .isEqualTo("t|t|0|t|t|t|t");
    }

    private static String of(String application, String columns) {
        return "SELECT "
                + columns
                + " FROM pg_stat_activity WHERE datname = current_database() AND application_name = '"
                + application
                + "'";
    }

    private static Future<String> inBackground(Connection connection, String sql) {
        FutureTask<String> task = new FutureTask<>(() -> TestDatabase.run(connection, sql));
        Thread.startVirtualThread(task);
        return task;
    }
}
