package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Catalog;
import io.coppice.coordinator.login.Passwords;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.PlanningContext;

/// What DDL needs of the session that runs it.
public interface DdlHost {
    PlanningContext planning(Catalog catalog);

    /// Runs a plan in the scope of the DDL, and returns the number of its rows. No privilege is
    /// checked: the DDL has been allowed as a whole.
    long run(PlannedStatement statement, BatchSink rows);

    Identity identity();

    Passwords passwords();

    void notice(SqlError notice);

    void warn(SqlError warning);
}
