package io.coppice.coordinator.migration;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.catalog.model.Topology;
import io.coppice.coordinator.system.describe.NameScope;
import io.coppice.coordinator.system.view.SystemCatalog;
import io.coppice.engine.function.Environment;
import io.coppice.engine.types.Times;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.PlanningContext;
import java.util.List;
import java.util.Map;

/// Where text of format 1 is read: as a superuser, in UTC, since the zone that it was written in was not kept.
record TextScope(Catalog catalog, Topology topology, long database, List<String> searchPath)
        implements NameScope {
    @Override
    public PlanningContext planning() {
        return planning(catalog);
    }

    /// Relations are found in `seen`, while a `regclass` literal still means what it does today.
    PlanningContext planning(Catalog seen) {
        String name = ((Database) catalog.find(database).orElseThrow()).name();
        long now = Times.now();
        Environment environment =
                new Environment("UTC", now, now, name, Role.BOOTSTRAP_NAME, Map.of(), this);
        return new PlanningContext(
                seen,
                topology,
                database,
                searchPath,
                environment,
                _ -> TableStatistics.EMPTY,
                SystemCatalog.RELATIONS,
                PlanningContext.NO_ROLE);
    }

    @Override
    public RolePrivileges rights() {
        return new RolePrivileges(catalog, database, catalog.role(Role.BOOTSTRAP));
    }
}
