package io.coppice.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// One client's connection, with the statements that it has prepared. Every value that it reads is a whole number.
final class BenchSession implements AutoCloseable {
    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    private boolean serializable;

    BenchSession(Connection connection) {
        this.connection = connection;
    }

    void inTransaction(Latencies.Operation work) throws SQLException {
        connection.setAutoCommit(false);
        work.run();
        connection.commit();
    }

    /// Repeats a transaction under SERIALIZABLE until it commits.
    void serially(Latencies.Operation transaction) throws SQLException {
        if (!serializable) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            serializable = true;
        }
        while (true) {
            try {
                transaction.run();
                return;
            } catch (SQLException e) {
                if (!"40001".equals(e.getSQLState())) {
                    throw e;
                }
                connection.rollback();
            }
        }
    }

    List<long[]> rows(String sql, long... parameters) throws SQLException {
        return read(bind(sql, parameters).executeQuery());
    }

    /// The first value of a query that must give one row.
    long value(String sql, long... parameters) throws SQLException {
        List<long[]> rows = rows(sql, parameters);
        require(rows.size() == 1, sql);
        return rows.getFirst()[0];
    }

    /// Runs a statement that must change one row.
    void change(String sql, long... parameters) throws SQLException {
        require(bind(sql, parameters).executeUpdate() == 1, sql);
    }

    List<long[]> unprepared(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return read(statement.executeQuery(sql));
        }
    }

    static void require(boolean right, String sql) throws SQLException {
        if (!right) {
            throw new SQLException("wrong answer to " + sql);
        }
    }

    private PreparedStatement bind(String sql, long... parameters) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        for (int i = 0; i < parameters.length; i++) {
            statement.setLong(i + 1, parameters[i]);
        }
        return statement;
    }

    private static List<long[]> read(ResultSet result) throws SQLException {
        try (result) {
            List<long[]> rows = new ArrayList<>();
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                long[] row = new long[width];
                for (int column = 0; column < width; column++) {
                    row[column] = result.getLong(column + 1);
                }
                rows.add(row);
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
