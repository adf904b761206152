package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// One connection, whose results are text: `1|a / 2|b` for two rows, a count for a write, or
/// `ERROR 40001`.
public final class Client implements AutoCloseable {
    private static final Duration LONG_ENOUGH_TO_FINISH = Duration.ofMillis(150);

    public final Connection connection;

    public Client(int port) {
        try {
            connection =
                    DriverManager.getConnection(
                            "jdbc:postgresql://127.0.0.1:" + port + "/coppice?user=coppice");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Runs statements that must succeed, and returns the last one's result.
    public String run(String... statements) {
        String result = "";
        for (String sql : statements) {
            try {
                result = execute(sql);
            } catch (SQLException e) {
                throw new AssertionError(sql + " failed with " + e.getSQLState(), e);
            }
        }
        return result;
    }

    public String attempt(String sql) {
        try {
            return execute(sql);
        } catch (SQLException e) {
            return "ERROR " + e.getSQLState();
        }
    }

    /// Starts a statement that must wait for a lock.
    public CompletableFuture<String> blockOn(String sql) {
        CompletableFuture<String> result =
                CompletableFuture.supplyAsync(() -> attempt(sql), Thread::startVirtualThread);
        assertThat(
                        result.copy()
                                .completeOnTimeout(
                                        "waiting",
                                        LONG_ENOUGH_TO_FINISH.toMillis(),
                                        TimeUnit.MILLISECONDS)
                                .join())
                .as(sql)
                .isEqualTo("waiting");
        return result;
    }

    public String execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return Integer.toString(statement.getUpdateCount());
            }
            ResultSet rows = statement.getResultSet();
            StringJoiner text = new StringJoiner(" / ");
            while (rows.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    row.add(rows.getString(column));
                }
                text.add(row.toString());
            }
            return text.toString();
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /// [#run] for a replicated cluster, where a busy machine can cause an election at any time.
    public String insist(String... statements) {
        String result = "";
        for (String sql : statements) {
            do {
                result = attempt(sql);
            } while (result.equals("ERROR 40001") || result.equals("ERROR 57P03"));
            assertThat(result).as(sql).doesNotStartWith("ERROR");
        }
        return result;
    }
}
