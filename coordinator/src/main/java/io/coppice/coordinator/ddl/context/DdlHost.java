package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Routine;
import io.coppice.coordinator.login.Passwords;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.QueryBinding;
import java.util.Map;
import java.util.function.Consumer;

/// What DDL needs of the session that runs it.
public interface DdlHost {
    PlanningContext planning(Catalog catalog);

    /// What a function's body sees, with its SET clauses in force.
    PlanningContext planningInside(Routine routine);

    /// For the query of CREATE TABLE AS, whose parameters [#run] knows.
    QueryBinding queryBinding();

    /// Runs a plan in the scope of the DDL, and returns the number of its rows. The DDL has been
    /// allowed as a whole, so only what the functions that it calls need is checked.
    long run(PlannedStatement statement, BatchSink rows);

    /// Fills a new database with all that another has. Returns the oid of each copy, by its original's.
    Map<Long, Long> copyDatabase(long template, long database);

    DdlTriggers triggers();

    /// Does work as another role, which neither sees the session's search path nor leaves a setting behind.
    void runAs(Role role, Consumer<DdlHost> work);

    Identity identity();

    Passwords passwords();

    void notice(SqlError notice);

    void warn(SqlError warning);
}
