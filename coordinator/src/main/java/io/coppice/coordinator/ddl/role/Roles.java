package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.Role;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.Identity;
import io.coppice.sql.ast.RoleName;

/// Finds the roles that a statement names, and stores them when they change.
public record Roles(DdlContext context) {
    /// In the place of a schema's oid, for the lock that all changes of roles share.
    static final long NO_CONTAINER = -1;

    Role find(RoleName name) {
        Identity identity = context.host().identity();
        return name.keyword()
                ? roleForKeyword(name, identity)
                : context.catalog().findRole(name.text()).orElseThrow(() -> missing(name));
    }

    private Role roleForKeyword(RoleName name, Identity identity) {
        return context.catalog()
                .role(
                        (name.text().equals("session_user")
                                        ? identity.session()
                                        : identity.current())
                                .oid());
    }

    public long grantee(RoleName name) {
        return name.isPublic() ? Role.PUBLIC : find(name).oid();
    }

    static SqlError missing(RoleName name) {
        return SqlError.of(SqlState.UNDEFINED_OBJECT, "role \"%s\" does not exist", name.text());
    }

    /// Roles change one transaction at a time, so that two cannot close a circle of memberships.
    void put(Role role) {
        context.editor().lockName(NO_CONTAINER, "");
        context.editor().put(role);
    }
}
