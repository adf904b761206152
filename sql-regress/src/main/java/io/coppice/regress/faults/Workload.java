package io.coppice.regress.faults;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/// Transactions on some tables, and the rules that their results must obey. Any thread may call it.
interface Workload {
    /// Keeps a transaction open for a moment, so that others overlap it.
    static void linger(RandomGenerator random) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(20)));
    }

    void create(FaultClient client) throws SQLException;

    /// How many times longer than others its clients rest.
    default int restFactor() {
        return 1;
    }

    /// Runs one transaction.
    Call.Fate step(FaultClient client, RandomGenerator random);

    /// Call while no step is under way.
    List<String> anomalies(FaultClient client) throws SQLException;
}
