package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.catalog.model.Topology;
import io.coppice.engine.function.Environment;
import java.util.List;
import java.util.function.Function;

/// All that a statement's meaning and plan depend on.
///
/// @param searchPath schema names in order, with `$user` resolved and the session's temporary schema, if any, first
/// @param environment its services must be present, since literals such as `'t'::regclass` are read while binding
/// @param role the oid of the current one, whose policies apply, or [#NO_ROLE]
public record PlanningContext(
        Catalog catalog,
        Topology topology,
        long database,
        List<String> searchPath,
        Environment environment,
        Function<Table, TableStatistics> statistics,
        SystemRelations systemRelations,
        long role) {
    /// For work that is to see every row, such as a backup.
    public static final long NO_ROLE = -1;

    public PlanningContext withoutRowSecurity() {
        return new PlanningContext(
                catalog,
                topology,
                database,
                searchPath,
                environment,
                statistics,
                systemRelations,
                NO_ROLE);
    }

    /// False if a statement that a policy would affect is to fail instead.
    public boolean allowsPolicies() {
        return environment.enabled("row_security", true);
    }

    PlanningContext searching(List<String> otherPath) {
        return new PlanningContext(
                catalog,
                topology,
                database,
                otherPath,
                environment,
                statistics,
                systemRelations,
                role);
    }

    /// The same, for names of another database.
    public PlanningContext in(long otherDatabase) {
        return new PlanningContext(
                catalog,
                topology,
                otherDatabase,
                List.of(),
                environment,
                statistics,
                systemRelations,
                role);
    }
}
