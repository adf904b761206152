package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.Role;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.RoleName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// GRANT and REVOKE of one role to another. A member may have a role from several grantors, each by itself.
public record MembershipCommands(DdlContext context) {
    private record Held(Role member, Role.Membership membership) {
        long grantor() {
            return membership.shownGrantor();
        }
    }

    public void grant(AccessControl.GrantRoles statement) {
        Roles roles = new Roles(context);
        for (RoleName name : statement.roles()) {
            long grantor = grantorOf(roles.find(name), statement.grantor(), "grant");
            for (RoleName member : statement.members()) {
                grant(roles.find(name), roles.find(member), grantor, statement.options());
            }
        }
    }

    private void grant(Role role, Role member, long grantor, Map<String, Boolean> options) {
        if (role.oid() == Role.DATABASE_OWNER || member.oid() == Role.DATABASE_OWNER) {
            throw SqlError.unsupported("changing the memberships of role \"pg_database_owner\"");
        }
        if (grantor != Role.BOOTSTRAP
                && !context.catalog().role(grantor).hasAdminOption(role.oid())) {
            throw RolePrivileges.denied(
                            "permission denied to grant privileges as role \"%s\"", nameOf(grantor))
                    .detail("The grantor must have the ADMIN option on role \"%s\".", role.name());
        }
        if (context.rights().of(role.oid()).memberships().contains(member.oid())) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "role \"%s\" is a member of role \"%s\"",
                    role.name(),
                    member.name());
        }
        List<Held> others =
                Lists.filter(membersOf(role.oid()), held -> held.member().oid() != member.oid());
        if (options.getOrDefault("admin", false) && !administrators(others).contains(grantor)) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "ADMIN option cannot be granted back to your own grantor");
        }
        Role.Membership fresh =
                new Role.Membership(
                        role.oid(), false, member.has(Role.Attribute.INHERIT), true, grantor);
        Role.Membership old = find(member, role, grantor).orElse(fresh);
        replace(member, old, List.of(with(old, options)));
        revokeUnrooted(role.oid(), false);
    }

    public void revoke(AccessControl.RevokeRoles statement) {
        Roles roles = new Roles(context);
        String option = statement.option();
        for (RoleName name : statement.roles()) {
            Role role = roles.find(name);
            long grantor = grantorOf(role, statement.grantor(), "revoke");
            for (RoleName named : statement.members()) {
                Role member = roles.find(named);
                Role.Membership old = find(member, role, grantor).orElse(null);
                if (old == null) {
                    context.host().warn(notGranted(role, member, grantor));
                } else {
                    replace(
                            member,
                            old,
                            option == null ? List.of() : List.of(with(old, Map.of(option, false))));
                }
            }
            revokeUnrooted(role.oid(), statement.cascade());
        }
    }

    private SqlError notGranted(Role role, Role member, long grantor) {
        return SqlError.of(
                SqlState.WARNING,
                "role \"%s\" has not been granted membership in role \"%s\" by role \"%s\"",
                member.name(),
                role.name(),
                nameOf(grantor));
    }

    void add(Role member, Role.Membership membership) {
        replace(member, membership, List.of(membership));
    }

    /// Ends every membership of a role that is being dropped.
    void remove(Role member, long role) {
        List<Role.Membership> left =
                Lists.filter(member.memberOf(), membership -> membership.role() != role);
        if (left.size() < member.memberOf().size()) {
            new Roles(context).put(member.withMemberOf(left));
        }
    }

    void revokeGrantedBy(Set<Long> grantors) {
        List<Held> granted = Lists.filter(all(), held -> grantors.contains(held.grantor()));
        granted.forEach(this::end);
        granted.forEach(held -> revokeUnrooted(held.membership().role(), true));
    }

    /// The memberships that keep a role from being dropped.
    Stream<String> describeGrantedBy(long grantor) {
        return all().stream()
                .filter(held -> held.grantor() == grantor && held.member().oid() != grantor)
                .map(
                        held ->
                                "privileges for membership of role "
                                        + held.member().name()
                                        + " in role "
                                        + nameOf(held.membership().role()));
    }

    private long grantorOf(Role role, @Nullable RoleName named, String verb) {
        RolePrivileges rights = context.rights();
        Optional<Long> own = rights.administratorOf(role.oid());
        if (own.isEmpty() || (role.has(Role.Attribute.SUPERUSER) && !rights.isSuperuser())) {
            throw RolePrivileges.denied("permission denied to %s role \"%s\"", verb, role.name())
                    .detail("It takes the ADMIN option on that role, or for a superuser, another.");
        }
        long grantor = named == null ? own.get() : new Roles(context).find(named).oid();
        if (!rights.inherits(grantor)) {
            throw RolePrivileges.denied(
                    "permission denied to %s privileges %s role \"%s\"",
                    verb, verb.equals("grant") ? "as" : "granted by", nameOf(grantor));
        }
        return grantor;
    }

    /// Ends the memberships whose grantors have lost the option that they were granted by.
    private void revokeUnrooted(long role, boolean cascade) {
        List<Held> members = membersOf(role);
        Set<Long> administrators = administrators(members);
        List<Held> unrooted =
                Lists.filter(members, held -> !administrators.contains(held.grantor()));
        if (!unrooted.isEmpty() && !cascade) {
            throw GrantCommands.dependentPrivileges();
        }
        unrooted.forEach(this::end);
    }

    /// Those whom a chain of ADMIN options leads to from a superuser.
    private static Set<Long> administrators(List<Held> members) {
        Set<Long> found = new HashSet<>(Set.of(Role.BOOTSTRAP));
        for (boolean grew = true; grew; ) {
            List<Held> reached =
                    Lists.filter(
                            members,
                            held -> held.membership().admin() && found.contains(held.grantor()));
            grew = found.addAll(Lists.map(reached, held -> held.member().oid()));
        }
        return found;
    }

    private List<Held> membersOf(long role) {
        return Lists.filter(all(), held -> held.membership().role() == role);
    }

    private List<Held> all() {
        return context.catalog().all(Role.class).stream()
                .flatMap(
                        member ->
                                member.memberOf().stream()
                                        .map(membership -> new Held(member, membership)))
                .toList();
    }

    private void end(Held held) {
        replace(context.catalog().role(held.member().oid()), held.membership(), List.of());
    }

    private void replace(Role member, Role.Membership old, List<Role.Membership> next) {
        new Roles(context)
                .put(
                        member.withMemberOf(
                                Lists.concat(Lists.except(member.memberOf(), List.of(old)), next)));
    }

    /// One whose grantor is unknown counts as any administrator's.
    private static Optional<Role.Membership> find(Role member, Role role, long grantor) {
        return member.memberOf().stream()
                .filter(membership -> membership.role() == role.oid())
                .filter(
                        membership ->
                                membership.grantor() == grantor
                                        || membership.grantor() == Role.Membership.UNKNOWN_GRANTOR)
                .findFirst();
    }

    private String nameOf(long role) {
        return context.catalog().role(role).name();
    }

    private static Role.Membership with(Role.Membership old, Map<String, Boolean> options) {
        return new Role.Membership(
                old.role(),
                options.getOrDefault("admin", old.admin()),
                options.getOrDefault("inherit", old.inherit()),
                options.getOrDefault("set", old.set()),
                old.grantor());
    }
}
