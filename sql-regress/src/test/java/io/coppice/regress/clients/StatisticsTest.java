package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The statistics views count what statements did, over all shards.
class StatisticsTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @BeforeEach
    void fill() throws SQLException {
        database.createDistributed("sale", "id int PRIMARY KEY, shop int, note text");
        database.run(
                "INSERT INTO sale SELECT n, n % 5, CASE WHEN n % 4 = 0 THEN 'abc' END FROM generate_series(1, 1000) n");
        database.run("VACUUM sale");
        database.run("SELECT pg_stat_reset()");
    }

    @Test
    void tablesAndIndexes() throws SQLException {
        database.run("SELECT sum(shop) FROM sale");
        database.run("SELECT note FROM sale WHERE id = 4");
        database.run("UPDATE sale SET shop = 9 WHERE id = 5");
        database.run("DELETE FROM sale WHERE id = 6");
        database.run("INSERT INTO sale VALUES (2000), (2001)");
        database.run("ANALYZE sale");

        assertThat(
                        database.run(
                                "SELECT seq_scan, idx_scan, n_tup_ins, n_tup_upd, n_tup_del, n_live_tup, n_dead_tup, vacuum_count, analyze_count FROM pg_stat_user_tables"))
                .isEqualTo("1|3|2|1|1|1001|2|0|1");
        assertThat(
                        database.run(
                                "SELECT indexrelname, idx_scan, idx_tup_read, last_idx_scan < now() FROM pg_stat_user_indexes"))
                .isEqualTo("sale_pkey|3|3|t");
    }

    @Test
    void transactions() throws SQLException {
        database.run("UPDATE sale SET shop = 0 WHERE note IS NOT NULL");
        assertFails("22012", () -> database.run("SELECT 1 / 0"));

        assertThat(
                        database.run(
                                "SELECT xact_commit, xact_rollback, tup_updated, stats_reset < now() FROM pg_stat_database WHERE datname = current_database()"))
                .isEqualTo("2|1|250|t");
    }

    @Test
    void columns() throws SQLException {
        assertThat(
                        database.run(
                                "SELECT attname, null_frac, round(n_distinct::numeric, 1) FROM pg_stats"))
                .isEqualTo("id|0|-1.0 / shop|0|5.0 / note|0.75|1.0");
    }

    @Test
    void statementsThatDifferInLiteralsCountAsOne() throws SQLException {
        database.run("SELECT id FROM sale WHERE id < 3 AND note IS DISTINCT FROM 'x'");
        database.run("SELECT id FROM sale WHERE id < 11 AND note IS DISTINCT FROM 'it''s'");

        assertThat(
                        database.run(
                                """
                SELECT query, calls, rows, mean_exec_time BETWEEN min_exec_time AND max_exec_time
                FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid
                WHERE datname = current_database() AND query LIKE 'SELECT id%'"""))
                .isEqualTo("SELECT id FROM sale WHERE id < $1 AND note IS DISTINCT FROM $2|2|12|t");
    }

    @Test
    void aQueryThatIsReadInPagesCountsOnce() throws SQLException {
        Connection paging = database.connect("defaultRowFetchSize=100");
        paging.setAutoCommit(false);
        run(paging, "SELECT shop FROM sale");
        paging.commit();

        assertThat(
                        database.run(
                                "SELECT calls, rows FROM pg_stat_statements WHERE query = 'SELECT shop FROM sale'"))
                .isEqualTo("1|1000");
    }

    @Test
    void othersSeeNeitherValuesNorTexts() throws SQLException {
        String guest = "guest_of_" + database.name();
        database.run("CREATE ROLE " + guest + " LOGIN");
        Connection other = database.connectTo(database.name(), guest);

        assertThat(
                        run(
                                other,
                                "SELECT DISTINCT query, queryid FROM pg_stat_statements WHERE userid = 10"))
                .isEqualTo("<insufficient privilege>|null");
        assertThat(run(other, "SELECT count(*) FROM pg_stats")).isEqualTo("0");
        assertFails("42501", () -> run(other, "SELECT pg_stat_reset()"));
        assertFails("42501", () -> run(other, "SELECT pg_stat_statements_reset()"));
    }
}
