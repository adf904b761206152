package io.coppice.coordinator.system.describe;

import io.coppice.catalog.model.Catalog;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SessionServices;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.PlanningContext;

/// What it takes to go between names and oids, as `regclass` and its kin do. It needs no session.
public interface NameScope extends SessionServices {
    static NameScope of(CallSite site) {
        return site.service(NameScope.class);
    }

    PlanningContext planning();

    /// Those of the current role.
    RolePrivileges rights();

    default Catalog catalog() {
        return planning().catalog();
    }

    @Override
    default ObjectNames names() {
        return new ObjectNames(this::planning);
    }
}
