package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Catalog;
import io.coppice.coordinator.access.Identity;
import io.coppice.coordinator.bind.PlanningContext;
import io.coppice.coordinator.planner.PlannedStatement;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.vector.BatchSink;

/// What DDL needs of the session that runs it.
public interface DdlHost {
    PlanningContext planning(Catalog catalog);

    /// Runs a plan in the scope of the DDL, and returns the number of its rows. No privilege is
    /// checked: the DDL has been allowed as a whole.
    long run(PlannedStatement statement, BatchSink rows);

    Identity identity();

    void notice(SqlError notice);

    void warn(SqlError warning);
}
