package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One client of one coordinator. It connects again when it must, and says how each transaction ended.
final class FaultClient implements AutoCloseable {
    /// No fault lasts half as long, so a statement that takes this long hangs.
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /// The errors that faults may cause, besides those of class 08.
    private static final Set<String> EXCUSES = Set.of("40001", "40P01", "57P01", "57P03");

    interface Body {
        void run() throws SQLException;
    }

    private final String url;
    private final Consumer<String> complaints;
    private @Nullable Connection connection;
    private String lastError = "";

    /// @param complaints hears of the errors that no fault excuses
    FaultClient(String url, Consumer<String> complaints) {
        this.url = url;
        this.complaints = complaints;
    }

    /// Runs statements as one transaction.
    ///
    /// @param begin the statement that opens it, or null if `body` is one statement that commits by itself
    Fate transact(@Nullable String begin, Body body) {
        boolean mayCommit = false;
        try {
            connect();
            if (begin != null) {
                execute(begin);
            }
            mayCommit = begin == null;
            body.run();
            mayCommit = true;
            if (begin != null) {
                execute("COMMIT");
            }
            return Fate.COMMITTED;
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            lastError = state + " " + e.getMessage();
            if (e.getCause() instanceof SocketTimeoutException
                    || !(state.startsWith("08") || EXCUSES.contains(state))) {
                complaints.accept(
                        "unexpected error "
                                + state
                                + " from "
                                + url
                                + ": "
                                + e.getMessage()
                                + " ("
                                + e.getCause()
                                + ")");
            }
            recover();
            return mayCommit && (state.startsWith("08") || state.equals("57P01"))
                    ? Fate.UNKNOWN
                    : Fate.ABORTED;
        }
    }

    /// [#transact], again if need be: a busy machine causes elections of its own.
    void insist(@Nullable String begin, Body body) throws IOException {
        for (int attempt = 0; attempt < 10; attempt++) {
            if (transact(begin, body) == Fate.COMMITTED) {
                return;
            }
        }
        throw new IOException(
                "the cluster does not serve, though no fault is under way: " + lastError);
    }

    /// Returns the number of rows changed.
    int execute(String sql) throws SQLException {
        try (Statement statement = connect().createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        }
    }

    List<List<String>> query(String sql) throws SQLException {
        try (Statement statement = connect().createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private Connection connect() throws SQLException {
        if (connection == null) {
            connection =
                    DriverManager.getConnection(
                            url + "?socketTimeout=" + PATIENCE.toSeconds() + "&sslmode=disable");
        }
        return connection;
    }

    private void recover() {
        try {
            if (connection != null) {
                execute("ROLLBACK");
                return;
            }
        } catch (SQLException _) {
            close();
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException _) {
            // It was broken already.
        }
        connection = null;
    }
}
