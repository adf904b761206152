package io.coppice.bench;

import java.sql.SQLException;
import java.util.SplittableRandom;

/// Transactions that some JDBC clients repeat as fast as they can.
interface ClientWorkload {
    default int clients() {
        return 8;
    }

    /// Replaces its tables.
    void load(BenchDatabase database) throws SQLException;

    /// Runs and commits one transaction, and checks what it can of the answers.
    void transact(BenchSession session, SplittableRandom random) throws SQLException;

    /// Fails unless the tables add up.
    ///
    /// @param committed all the transactions since the load
    void checkBooks(BenchDatabase database, long committed) throws SQLException;
}
