package io.coppice.planner.access;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Role;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import org.jspecify.annotations.Nullable;

/// Who a statement runs as.
///
/// @param session `session_user`: the role that logged in, or that SET SESSION AUTHORIZATION chose
/// @param current `current_user`, whose privileges count
/// @param ofDefiner whether a SECURITY DEFINER function has chosen `current`
public record Identity(Role session, Role current, boolean ofDefiner) {
    public static final String NO_ROLE = "none";

    /// Follows a session's settings from the role that logged in. Every statement does so afresh, so a
    /// membership that is revoked stops working in open sessions too.
    ///
    /// @param authorization null for the role that logged in
    public static Identity of(
            Catalog catalog,
            long database,
            long login,
            @Nullable String authorization,
            String role) {
        Role origin = catalog.findRole(login).orElseThrow(() -> roleDropped());
        Role session = authorization == null ? origin : named(catalog, authorization);
        if (session.oid() != login && !origin.has(Role.Attribute.SUPERUSER)) {
            throw RolePrivileges.denied(
                    "permission denied to set session authorization \"%s\"", session.name());
        }
        Role current = role.equals(NO_ROLE) ? session : named(catalog, role);
        if (!new RolePrivileges(catalog, database, session).mayBecome(current.oid())) {
            throw RolePrivileges.denied("permission denied to set role \"%s\"", role);
        }
        return new Identity(session, current, false);
    }

    public static SqlError roleDropped() {
        return SqlError.of(SqlState.UNDEFINED_OBJECT, "the role of this session has been dropped");
    }

    private static Role named(Catalog catalog, String name) {
        return catalog.findRole(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.INVALID_PARAMETER_VALUE,
                                        "role \"%s\" does not exist",
                                        name));
    }
}
