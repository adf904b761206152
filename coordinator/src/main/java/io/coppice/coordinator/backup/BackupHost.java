package io.coppice.coordinator.backup;

import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.dispatch.SessionSources;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.bind.PlanningContext;

/// What a backup and a restore need of the statement that they are.
public interface BackupHost {
    StatementScope scope();

    Cluster cluster();

    PlanningContext planning();

    /// @param sources gives the rows that the plan takes from its session
    void run(PlannedStatement statement, SessionSources sources, BatchSink rows);
}
