package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.console.ConnectionTarget;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// A new database for each test, on one cluster that all the client tests share.
final class TestDatabase implements BeforeEachCallback, AfterEachCallback {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final EmbeddedCluster CLUSTER = startCluster();

    private final String name = "test_" + NUMBERS.incrementAndGet();
    private final List<Connection> opened = new ArrayList<>();
    private Connection main;

    @Override
    public void beforeEach(ExtensionContext context) throws SQLException {
        try (Connection admin = DriverManager.getConnection(CLUSTER.url())) {
            run(admin, "CREATE DATABASE " + name);
        }
        main = connect("");
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        for (Connection connection : opened) {
            connection.close();
        }
    }

    String name() {
        return name;
    }

    int port() {
        return CLUSTER.port();
    }

    String url() {
        return ConnectionTarget.withDatabase(CLUSTER.url(), name);
    }

    String libpqUrl(String user) {
        return "postgresql://" + user + "@127.0.0.1:" + port() + "/" + name;
    }

    Connection connection() {
        return main;
    }

    /// @param properties as they follow the `?` of a URL
    Connection connect(String properties) throws SQLException {
        opened.add(DriverManager.getConnection(url() + "?" + properties));
        return opened.getLast();
    }

    Connection connectTo(String database, String user) throws SQLException {
        opened.add(
                DriverManager.getConnection(
                        ConnectionTarget.withDatabase(CLUSTER.url(), database), user, ""));
        return opened.getLast();
    }

    /// Makes a table that is distributed by its first column.
    void createDistributed(String table, String columns) throws SQLException {
        run("CREATE TABLE " + table + " (" + columns + ")");
        run(
                "SELECT create_distributed_table('"
                        + table
                        + "', '"
                        + columns.substring(0, columns.indexOf(' '))
                        + "')");
    }

    String run(String sql) throws SQLException {
        return run(main, sql);
    }

    /// Waits until a query gives this answer.
    void await(String sql, String answer) throws SQLException {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (!run(sql).equals(answer) && System.nanoTime() < deadline) {
            run("SELECT pg_sleep(0.005)");
        }
        assertThat(run(sql)).isEqualTo(answer);
    }

    /// The rows joined by ` / `, and their values by `|`.
    static String run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? rows(statement.getResultSet()) : "";
        }
    }

    /// All the columns, or those named.
    static String rows(ResultSet result, String... columns) throws SQLException {
        StringJoiner rows = new StringJoiner(" / ");
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 0;
                    i
                            < (columns.length > 0
                                    ? columns.length
                                    : result.getMetaData().getColumnCount());
                    i++) {
                row.add(
                        columns.length > 0
                                ? result.getString(columns[i])
                                : result.getString(i + 1));
            }
            rows.add(row.toString());
        }
        return rows.toString();
    }

    static void assertFails(
            String sqlState, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error ->
                                assertThat(error.getSQLState())
                                        .as(error.getMessage())
                                        .isEqualTo(sqlState));
    }

    private static EmbeddedCluster startCluster() {
        try {
            ScratchFolder folder = ScratchFolder.create();
            EmbeddedCluster cluster = EmbeddedCluster.start(folder.path());
            io.coppice.cli.embedded.Shutdown.closeAtExit(cluster, folder);
            return cluster;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
