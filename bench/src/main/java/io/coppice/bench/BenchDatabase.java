package io.coppice.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/// A database under test.
record BenchDatabase(Kind kind, Connection connection) implements AutoCloseable {
    enum Kind {
        COPPICE("Coppice"),
        DUCKDB("DuckDB"),
        POSTGRES("PostgreSQL");

        final String title;

        Kind(String title) {
            this.title = title;
        }
    }

    static BenchDatabase connect(Kind kind, String url) throws SQLException {
        BenchDatabase database = new BenchDatabase(kind, DriverManager.getConnection(url));
        database.executeIf(
                Kind.DUCKDB, "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
        return database;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /// Runs a statement that only one kind of database has.
    void executeIf(Kind only, String sql) throws SQLException {
        if (kind == only) {
            execute(sql);
        }
    }

    Answer query(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return Answer.read(result);
        }
    }

    /// The one value that a query gives, which is a whole number.
    long number(String sql) throws SQLException {
        return Long.parseLong(query(sql).text());
    }

    /// Fails the benchmark unless a query's first column, line by line, is as expected.
    void expect(String sql, Object expected) throws SQLException {
        String actual = query(sql).text();
        if (!actual.equals(expected.toString())) {
            throw new SQLException(
                    "%s gives %s on %s, and should give %s"
                            .formatted(sql, actual, kind.title, expected));
        }
    }

    /// Loads a file of values separated by `|`, with `\N` for null.
    void load(String table, Path file) throws SQLException, IOException {
        if (kind == Kind.DUCKDB) {
            execute(
                    "COPY "
                            + table
                            + " FROM '"
                            + file.toString().replace("'", "''")
                            + "' (DELIMITER '|', HEADER false, QUOTE '', NULL '\\N')");
            return;
        }
        try (InputStream data = Files.newInputStream(file)) {
            connection
                    .unwrap(org.postgresql.PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table + " FROM STDIN (DELIMITER '|')", data);
        }
    }

    /// Lets it finish its background work and gather statistics.
    void settle() throws SQLException {
        execute(kind == Kind.DUCKDB ? "ANALYZE; CHECKPOINT" : "VACUUM ANALYZE");
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /// Replaces a table, and on Coppice distributes it by a column.
    ///
    /// @param distribution null for a reference table
    void create(String table, String columns, @Nullable String distribution) throws SQLException {
        execute("DROP TABLE IF EXISTS " + table);
        execute("CREATE TABLE " + table + " (" + columns + ")");
        executeIf(
                Kind.COPPICE,
                distribution == null
                        ? "SELECT create_reference_table('" + table + "')"
                        : "SELECT create_distributed_table('"
                                + table
                                + "', '"
                                + distribution
                                + "')");
    }
}
