package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.Role;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.RoleName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/// GRANT and REVOKE of one role to another.
public record MembershipCommands(DdlContext context) {
    public void grant(AccessControl.GrantRoles statement) {
        Map<String, Boolean> options = statement.options();
        forEachPair(
                statement.roles(),
                statement.members(),
                "grant",
                (role, member) -> {
                    if (role.oid() == Role.DATABASE_OWNER || member.oid() == Role.DATABASE_OWNER) {
                        throw SqlError.unsupported(
                                "changing the memberships of role \"pg_database_owner\"");
                    }
                    if (context.rights().of(role.oid()).memberships().contains(member.oid())) {
                        throw SqlError.of(
                                SqlState.INVALID_GRANT_OPERATION,
                                "role \"%s\" is a member of role \"%s\"",
                                role.name(),
                                member.name());
                    }
                    add(
                            member,
                            with(
                                    find(member, role).orElse(defaultMembership(role, member)),
                                    options));
                });
    }

    private static Role.Membership defaultMembership(Role role, Role member) {
        return new Role.Membership(role.oid(), false, member.has(Role.Attribute.INHERIT), true);
    }

    public void revoke(AccessControl.RevokeRoles statement) {
        String option = statement.option();
        forEachPair(
                statement.roles(),
                statement.members(),
                "revoke",
                (role, member) -> {
                    Optional<Role.Membership> held = find(member, role);
                    if (held.isEmpty()) {
                        context.host().warn(notGranted(role, member));
                    } else if (option == null) {
                        remove(member, role.oid());
                    } else {
                        add(member, with(held.get(), Map.of(option, false)));
                    }
                });
    }

    private static SqlError notGranted(Role role, Role member) {
        return SqlError.of(
                SqlState.WARNING,
                "role \"%s\" has not been granted membership in role \"%s\"",
                member.name(),
                role.name());
    }

    /// Takes the place of an earlier membership of the same role.
    void add(Role member, Role.Membership membership) {
        new Roles(context)
                .put(
                        member.withMemberOf(
                                Lists.append(others(member, membership.role()), membership)));
    }

    void remove(Role member, long role) {
        List<Role.Membership> left = others(member, role);
        if (left.size() < member.memberOf().size()) {
            new Roles(context).put(member.withMemberOf(left));
        }
    }

    private void forEachPair(
            List<RoleName> granted,
            List<RoleName> members,
            String verb,
            BiConsumer<Role, Role> change) {
        Roles roles = new Roles(context);
        for (RoleName name : granted) {
            for (RoleName member : members) {
                Role role = roles.find(name);
                RolePrivileges rights = context.rights();
                if (role.has(Role.Attribute.SUPERUSER)
                        ? !rights.isSuperuser()
                        : !rights.administers(role.oid())) {
                    throw RolePrivileges.denied(
                                    "permission denied to %s role \"%s\"", verb, role.name())
                            .detail(
                                    "It takes the ADMIN option on that role, or for a superuser, another.");
                }
                change.accept(role, roles.find(member));
            }
        }
    }

    private static Optional<Role.Membership> find(Role member, Role role) {
        return member.memberOf().stream()
                .filter(membership -> membership.role() == role.oid())
                .findFirst();
    }

    private static List<Role.Membership> others(Role member, long role) {
        return Lists.filter(member.memberOf(), membership -> membership.role() != role);
    }

    private static Role.Membership with(Role.Membership old, Map<String, Boolean> options) {
        return new Role.Membership(
                old.role(),
                options.getOrDefault("admin", old.admin()),
                options.getOrDefault("inherit", old.inherit()),
                options.getOrDefault("set", old.set()));
    }
}
