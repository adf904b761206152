package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What the `access` suites cannot show: logins, two sessions at once, and what only Coppice has.
class RolesTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();
    private String role;

    @BeforeEach
    void createRoleAndTable() throws SQLException {
        role = database.name() + "_user";
        database.run("CREATE USER " + role + " PASSWORD 'open sesame'");
        database.createDistributed("t", "id int PRIMARY KEY, n int CHECK (n < 10), secret text");
        database.run("INSERT INTO t VALUES (1, 1, 'hidden')");
    }

    private Connection logIn(String password, String... options) throws SQLException {
        Properties login = new Properties();
        login.putAll(
                Map.of("user", role, "password", password, "options", String.join(" ", options)));
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + database.port() + "/" + database.name(), login);
    }

    private Connection logIn() throws SQLException {
        return logIn("open sesame");
    }

    @Test
    void onlyTheRightPasswordLogsInAndOnlyItsVerifierIsKept() throws SQLException {
        assertFails("28P01", () -> logIn("open barley"));
        try (Connection user = logIn()) {
            assertThat(run(user, "SELECT current_user")).isEqualTo(role);
        }
        assertThat(database.run("SELECT rolpassword FROM pg_authid WHERE rolname = '" + role + "'"))
                .startsWith("SCRAM-SHA-256$")
                .doesNotContain("sesame");
        database.run("ALTER ROLE " + role + " VALID UNTIL '2001-01-01'");
        assertFails("28P01", this::logIn);
    }

    @Test
    void aLoginTakesTheAttributeThePrivilegeAndAFreePlace() throws SQLException {
        database.run("ALTER ROLE " + role + " NOLOGIN");
        assertFails("28000", this::logIn);
        database.run("ALTER ROLE " + role + " LOGIN CONNECTION LIMIT 1");
        database.run("REVOKE ALL ON DATABASE " + database.name() + " FROM PUBLIC");
        assertFails("42501", this::logIn);
        database.run("GRANT CONNECT ON DATABASE " + database.name() + " TO " + role);
        try (Connection user = logIn()) {
            assertFails("53300", this::logIn);
            assertFails("42501", () -> run(user, "CREATE TEMP TABLE scratch (a int)"));
            assertFails("42501", () -> run(user, "CREATE SCHEMA own"));
            database.run("GRANT TEMP, CREATE ON DATABASE " + database.name() + " TO " + role);
            run(
                    user,
                    "CREATE TEMP TABLE scratch (a int); CREATE SCHEMA "
                            + role
                            + "; CREATE TABLE own (a int)");
            assertThat(run(user, "SELECT current_schema()")).isEqualTo(role);
        }
    }

    @Test
    void aSessionCannotTakeOnARoleThatItWasNotGiven() throws SQLException {
        database.run("ALTER ROLE " + role + " SET statement_timeout = '7s'");
        assertFails("42501", () -> logIn("open sesame", "-c role=coppice"));
        try (Connection user = logIn("open sesame", "-c session_authorization=coppice")) {
            assertThat(run(user, "SELECT session_user, current_setting('statement_timeout')"))
                    .isEqualTo(role + "|7s");
            assertFails("42501", () -> run(user, "SET SESSION AUTHORIZATION coppice"));
            assertFails("42501", () -> run(user, "SET ROLE coppice"));
            assertFails("55P02", () -> run(user, "SET is_superuser = on"));
        }
    }

    @Test
    void aRevokeReachesAnOpenTransactionAndItsPreparedStatements() throws SQLException {
        database.run("GRANT SELECT ON t TO " + role);
        try (Connection user = logIn()) {
            run(user, "PREPARE q AS SELECT n FROM t WHERE id = 1; BEGIN");
            assertThat(run(user, "EXECUTE q")).isEqualTo("1");
            database.run("REVOKE SELECT ON t FROM " + role);
            assertFails("42501", () -> run(user, "EXECUTE q"));
        }
    }

    @Test
    void layoutsAreTheOwnersToChangeAndGiveNoWayIn() throws SQLException {
        database.run(
                "CREATE PROJECTION by_n ON t (n, secret) ORDER BY (n); CREATE TABLE plain (a int)");
        database.run("VACUUM t");
        try (Connection user = logIn()) {
            for (String sql :
                    List.of(
                            "SELECT secret FROM t WHERE n = 1",
                            "DROP PROJECTION by_n",
                            "CREATE PROJECTION mine ON t (secret) ORDER BY (secret)",
                            "SELECT undistribute_table('t')",
                            "SELECT alter_distributed_table('t', shard_count => 2)",
                            "SELECT create_reference_table('plain')",
                            "SELECT create_distributed_table('plain', 'a')",
                            "CREATE OR REPLACE TABLE t (a int)",
                            "SELECT stat_statements_reset()")) {
                assertFails("42501", () -> run(user, sql));
            }
            assertFails("42809", () -> run(user, "SELECT * FROM by_n"));
            database.run("ALTER TABLE t OWNER TO " + role);
            run(user, "SELECT alter_distributed_table('t', shard_count => 2)");
            assertThat(run(user, "SELECT secret FROM t WHERE n = 1")).isEqualTo("hidden");
        }
    }

    @Test
    void onlyASuperuserRunsTheCluster() throws SQLException {
        try (Connection user = logIn()) {
            for (String sql :
                    List.of(
                            "SELECT rebalance_table_shards()",
                            "SELECT coppice.move_shard(1, 1)",
                            "SELECT coppice.drain_node(1)",
                            "SELECT coppice.remove_node(1)",
                            "SELECT coppice.set_replicas(1)",
                            "SELECT coppice.verify_segments()",
                            "BACKUP TO STDOUT",
                            "RESTORE FROM STDIN")) {
                assertFails("42501", () -> run(user, sql));
            }
            database.run("ALTER ROLE " + role + " SUPERUSER");
            assertThat(run(user, "SELECT coppice.verify_segments()")).isEqualTo("ok");
        }
    }

    @Test
    void aViolationShowsItsRowOnlyToThoseWhoMayReadIt() throws SQLException {
        database.run("GRANT UPDATE ON t TO " + role);
        try (Connection user = logIn()) {
            assertThatThrownBy(() -> run(user, "UPDATE t SET n = 10"))
                    .hasMessageContaining("t_n_check")
                    .hasMessageNotContaining("hidden");
            database.run("GRANT SELECT ON t TO " + role);
            assertThatThrownBy(() -> run(user, "UPDATE t SET n = 10"))
                    .hasMessageContaining("hidden");
        }
    }

    @Test
    void theStatementsOfOtherRolesAreHiddenAndCannotBeStopped() throws SQLException {
        String pid = database.run("SELECT pg_backend_pid() AS telltale");
        String seen =
                "SELECT (SELECT count(*) FROM pg_stat_activity WHERE query ~ 'tell[t]ale' AND pid = "
                        + pid
                        + "), EXISTS (SELECT FROM coppice.stat_statements WHERE query ~ 'tell[t]ale')";
        try (Connection user = logIn()) {
            assertThat(run(user, seen)).isEqualTo("0|f");
            database.run("GRANT pg_monitor, pg_signal_backend TO " + role);
            database.run("SELECT 1 AS telltale");
            assertThat(run(user, seen)).isEqualTo("1|t");
            assertFails("42501", () -> run(user, "SELECT pg_terminate_backend(" + pid + ")"));
        }
    }
}
