package io.coppice.planner.access;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// What one role may do, by one version of the catalog, while connected to one database.
public record RolePrivileges(Catalog catalog, long database, Role role) {
    /// Stands in for the text of another role's statement.
    public static final String HIDDEN = "<insufficient privilege>";

    /// No column has the id zero, so only a grant on the whole object gives this.
    public static final Set<Integer> WHOLE = Set.of(0);

    public static SqlError denied(String format, Object... arguments) {
        return SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, format, arguments);
    }

    public RolePrivileges of(long otherRole) {
        return new RolePrivileges(catalog, database, catalog.role(otherRole));
    }

    public boolean isSuperuser() {
        return role.has(Role.Attribute.SUPERUSER);
    }

    /// `action` completes "permission denied to".
    public void requireSuperuser(String action) {
        if (!isSuperuser()) {
            throw denied("permission denied to %s", action).detail("Only a superuser may do so.");
        }
    }

    /// Whether it has the privileges of a role without SET ROLE.
    public boolean inherits(long other) {
        return isSuperuser()
                || other == role.oid()
                || reached(Role.Membership::inherit).contains(other);
    }

    /// Whether it may SET ROLE to a role.
    public boolean mayBecome(long other) {
        return isSuperuser()
                || other == role.oid()
                || reached(Role.Membership::set).contains(other);
    }

    /// Itself, and the roles that it is a member of through any chain of memberships.
    public Set<Long> memberships() {
        return reached(_ -> true);
    }

    /// Whether it may grant and revoke membership of a role.
    public boolean administers(long other) {
        return administratorOf(other).isPresent();
    }

    /// The role in whose name it may do so.
    public Optional<Long> administratorOf(long other) {
        return isSuperuser()
                ? Optional.of(Role.BOOTSTRAP)
                : reached(Role.Membership::inherit).stream()
                        .filter(held -> catalog.role(held).hasAdminOption(other))
                        .findFirst();
    }

    private Set<Long> reached(Predicate<Role.Membership> follows) {
        Set<Long> found = new LinkedHashSet<>();
        Deque<Long> unvisited = new ArrayDeque<>(List.of(role.oid()));
        while (!unvisited.isEmpty()) {
            long next = unvisited.remove();
            if (found.add(next)) {
                catalog.role(next).memberOf().stream()
                        .filter(follows)
                        .forEach(membership -> unvisited.add(membership.role()));
                if (next == catalog.access(database).owner()) {
                    unvisited.add(Role.DATABASE_OWNER);
                }
            }
        }
        return found;
    }

    /// An index is owned with its table.
    public boolean owns(long object) {
        return inherits(catalog.access(object).owner());
    }

    public void requireOwner(long object) {
        if (!owns(object)) {
            throw denied("must be owner of %s", catalog.describe(object));
        }
    }

    public boolean holds(long object, Privilege privilege) {
        if (isSuperuser()) {
            return true;
        }
        Set<Long> held = reached(Role.Membership::inherit);
        Optional<Securable> kind = catalog.find(object).flatMap(Securable::of);
        return kind.isPresent()
                && (held.stream().anyMatch(predefined -> confers(predefined, kind.get(), privilege))
                        || catalog.access(object).grantsAs(kind.get()).stream()
                                .anyMatch(grant -> gives(grant, privilege, held)));
    }

    /// Whether every role holds it.
    public static boolean isPublic(Catalog catalog, long object, Privilege privilege) {
        Optional<Securable> kind = catalog.find(object).flatMap(Securable::of);
        return kind.isPresent()
                && Lists.any(
                        catalog.access(object).grantsAs(kind.get()),
                        grant -> gives(grant, privilege, Set.of()));
    }

    private static boolean gives(Access.Grant grant, Privilege privilege, Set<Long> held) {
        return grant.privilege() == privilege
                && (grant.grantee() == Role.PUBLIC || held.contains(grant.grantee()));
    }

    private static boolean confers(long role, Securable kind, Privilege privilege) {
        return switch (privilege) {
            case USAGE ->
                    kind == Securable.SCHEMA
                            && (role == Role.READ_ALL_DATA || role == Role.WRITE_ALL_DATA);
            case SELECT -> role == Role.READ_ALL_DATA;
            case INSERT, UPDATE, DELETE -> role == Role.WRITE_ALL_DATA;
            default -> false;
        };
    }

    /// Whether it holds any privilege on the object, or owns it.
    public boolean sees(long object) {
        return owns(object)
                || Stream.of(Privilege.values())
                        .anyMatch(privilege -> holdsOn(object, privilege, Set.of()));
    }

    /// Whether it holds a privilege on a relation, or else on each of these columns, or if there are none, on any.
    public boolean holdsOn(long relation, Privilege privilege, Set<Integer> columnIds) {
        if (holds(relation, privilege)) {
            return true;
        }
        Access access = catalog.access(relation);
        Set<Long> held = reached(Role.Membership::inherit);
        Predicate<Integer> granted =
                id -> Lists.any(access.onColumn(id), grant -> gives(grant, privilege, held));
        return columnIds.isEmpty()
                ? Lists.any(access.columnGrants().keySet(), granted)
                : columnIds.stream().allMatch(granted);
    }

    /// Fails unless it holds one of the privileges.
    public void require(long object, Privilege... anyOf) {
        for (Privilege privilege : anyOf) {
            if (holds(object, privilege)) {
                return;
            }
        }
        throw denied("permission denied for %s", catalog.describe(object));
    }

    public void require(Collection<RequiredPrivilege> needs) {
        for (RequiredPrivilege need : needs) {
            RolePrivileges rights =
                    need.view() == null ? this : of(catalog.access(need.view()).owner());
            rights.requireOn(
                    need.object(),
                    need.privilege(),
                    Objects.requireNonNullElse(need.columns(), WHOLE));
        }
    }

    /// Fails unless [#holdsOn].
    public void requireOn(long relation, Privilege privilege, Set<Integer> columnIds) {
        if (!holdsOn(relation, privilege, columnIds)) {
            require(relation);
        }
    }

    /// The role in whose name it may grant a privilege: the owner, or one that was allowed to pass it on.
    ///
    /// @param columnId zero for the whole object
    public OptionalLong grantorOf(long object, int columnId, Privilege privilege) {
        Access access = catalog.access(object);
        List<Access.Grant> grants =
                Lists.concat(access.explicitGrants(), access.onColumn(columnId));
        return owns(object)
                ? OptionalLong.of(access.owner())
                : reached(Role.Membership::inherit).stream()
                        .mapToLong(Long::longValue)
                        .filter(held -> mayPassOn(held, privilege, grants))
                        .findFirst();
    }

    private static boolean mayPassOn(long held, Privilege privilege, List<Access.Grant> grants) {
        return Lists.any(
                grants,
                grant ->
                        grant.grantee() == held
                                && grant.privilege() == privilege
                                && grant.grantable());
    }

    /// Whoever may write a table may draw the values of its identity columns, as an insert would.
    public void requireNextValue(Sequence sequence) {
        Sequence.Owner column = sequence.owner();
        boolean writesIdentity =
                column != null
                        && Lists.any(
                                catalog.table(column.table()).columns(),
                                own -> isIdentityColumn(own, column))
                        && catalog.withPartitions(catalog.table(column.table())).stream()
                                .anyMatch(this::mayWrite);
        if (!writesIdentity) {
            require(sequence.oid(), Privilege.USAGE, Privilege.UPDATE);
        }
    }

    private boolean mayWrite(Table table) {
        return holdsOn(table.oid(), Privilege.INSERT, Set.of())
                || holdsOn(table.oid(), Privilege.UPDATE, Set.of());
    }

    private static boolean isIdentityColumn(Column own, Sequence.Owner column) {
        return own.id() == column.columnId() && own.identity() != Column.Identity.NONE;
    }

    /// Whether a table's row security applies to it.
    public boolean isBoundByPolicies(Table table) {
        return table.rowSecurity().enabled()
                && !isSuperuser()
                && !role.has(Role.Attribute.BYPASSRLS)
                && (table.rowSecurity().forced() || !owns(table.oid()));
    }

    /// Whether policies may hide some of a table's rows from it: the table's own, or those of one above it.
    public boolean mayMissRowsOf(Table table) {
        return isBoundByPolicies(table)
                || (table.parent() != null && mayMissRowsOf(catalog.table(table.parent())));
    }

    public boolean isNamedBy(Policy policy) {
        return policy.roles().contains(Role.PUBLIC)
                || !Collections.disjoint(policy.roles(), reached(Role.Membership::inherit));
    }

    /// Whether it may see the statements of a role.
    public boolean watches(long other) {
        return inherits(other) || inherits(Role.READ_ALL_STATS);
    }

    /// Fails unless it may cancel or end the sessions of a role.
    public void requireSignal(long other, String action) {
        boolean superuser =
                catalog.findRole(other)
                        .filter(found -> found.has(Role.Attribute.SUPERUSER))
                        .isPresent();
        if (!isSuperuser() && (superuser || !(inherits(other) || inherits(Role.SIGNAL_BACKEND)))) {
            throw denied("permission denied to %s", action);
        }
    }

    public static boolean isViolation(SqlError error) {
        return error.state().code().startsWith("23")
                || error.state() == SqlState.WITH_CHECK_OPTION_VIOLATION;
    }

    /// The detail of a constraint's violation shows stored values, so it is only for those who may read them.
    public SqlError withoutSecrets(SqlError error) {
        if (isSuperuser()) {
            return error;
        }
        SqlError.Report report = error.report();
        String tableName = report.fields().get(SqlError.Field.TABLE);
        List<Table> named =
                catalog.userTables().stream()
                        .filter(table -> table.name().equals(tableName))
                        .filter(table -> catalog.schemaOf(table).database() == database)
                        .toList();
        String constraintName = report.fields().get(SqlError.Field.CONSTRAINT);
        Stream<Table> referenced =
                named.stream()
                        .flatMap(table -> table.constraints(Constraint.ForeignKey.class).stream())
                        .filter(key -> key.name().equals(constraintName))
                        .map(key -> catalog.table(key.parent()));
        if (!named.isEmpty()
                && Stream.concat(named.stream(), referenced)
                        .allMatch(table -> reads(table) && !mayMissRowsOf(table))) {
            return error;
        }
        Map<SqlError.Field, String> fields = new HashMap<>(report.fields());
        fields.remove(SqlError.Field.DETAIL);
        return new SqlError.Report(report.state(), report.message(), fields).toError();
    }

    private boolean reads(Table table) {
        return holds(table.oid(), Privilege.SELECT)
                || (table.parent() != null && reads(catalog.table(table.parent())));
    }
}
