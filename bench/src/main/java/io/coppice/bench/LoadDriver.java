package io.coppice.bench;

import java.io.IOException;
import java.sql.SQLException;

/// Puts one workload on one database.
interface LoadDriver {
    void load() throws IOException, SQLException;

    /// Transactions a second.
    double rate(int seconds) throws IOException, SQLException;

    void checkBooks() throws SQLException;
}
