package io.coppice.coordinator.ddl.role;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Role.Attribute;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.login.ScramVerifier;
import io.coppice.coordinator.settings.Settings;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.Identity;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.RoleName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Creates, alters and drops roles. A role with CREATEROLE manages those that it administers, and
/// cannot hand out an attribute that it lacks.
public record RoleCommands(DdlContext context) {
    private static final Pattern MD5_HASH = Pattern.compile("md5\\p{XDigit}{32}");
    private static final int MAX_PASSWORD_LENGTH = 1024;

    public void create(AccessControl.CreateRole statement) {
        RolePrivileges creator = context.rights();
        if (!creator.isSuperuser() && !creator.role().has(Attribute.CREATEROLE)) {
            throw RolePrivileges.denied("permission denied to create role")
                    .detail("Only roles with the CREATEROLE attribute may create roles.");
        }
        requireFree(statement.name());
        Role blank = Role.named(context.editor().newOid(), statement.name());
        Role role = withOptions(blank, statement.options());
        requireAttributes(blank, role, "create");
        roles().put(role);
        MembershipCommands memberships = new MembershipCommands(context);
        if (!creator.isSuperuser()) {
            memberships.add(
                    creator.role(),
                    new Role.Membership(role.oid(), true, false, false, Role.BOOTSTRAP));
        }
        List<RoleName> self = List.of(new RoleName(role.name(), false));
        memberships.grant(new AccessControl.GrantRoles(statement.memberOf(), self, Map.of(), null));
        memberships.grant(new AccessControl.GrantRoles(self, statement.members(), Map.of(), null));
        memberships.grant(
                new AccessControl.GrantRoles(
                        self, statement.admins(), Map.of("admin", true), null));
    }

    public void alter(AccessControl.AlterRole statement) {
        Role old = roles().find(statement.role());
        if (!isSelf(old)
                || !statement.options().stream()
                        .allMatch(option -> option.name().equals("password"))) {
            requireManager(old, "alter");
        }
        Role next = withOptions(old, statement.options());
        requireAttributes(old, next, "alter");
        if (old.oid() == Role.BOOTSTRAP && !next.has(Attribute.SUPERUSER)) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "permission denied to alter role")
                    .detail("The bootstrap superuser must have the SUPERUSER attribute.");
        }
        roles().put(next);
    }

    public void rename(AccessControl.RenameRole statement) {
        Role role = roles().find(statement.role());
        if (isSelf(role) || role.oid() == context.host().identity().session().oid()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "%s user cannot be renamed",
                    isSelf(role) ? "current" : "session");
        }
        requireManager(role, "rename");
        requireFree(statement.newName());
        roles().put(role.withName(statement.newName()));
    }

    public void set(AccessControl.SetSessionDefault statement) {
        Role role = statement.role() == null ? null : roles().find(statement.role());
        if (role != null && !isSelf(role)) {
            requireManager(role, "alter");
        }
        if (statement.database() == null) {
            roles().put(requireNonNull(role).withSettings(changed(role.settings(), statement)));
            return;
        }
        Database database = new ObjectLookup(context).database(statement.database());
        if (role == null) {
            context.rights().requireOwner(database.oid());
        } else {
            context.editor().lockName(Roles.NO_CONTAINER, "");
        }
        long whose = role == null ? Role.PUBLIC : role.oid();
        setIn(database, whose, changed(database.settingsOf(whose), statement));
    }

    private void setIn(Database database, long role, Map<String, String> settings) {
        context.editor().lockName(0, database.name());
        context.editor().put(database.withSettings(role, settings));
    }

    private Map<String, String> changed(
            Map<String, String> old, AccessControl.SetSessionDefault statement) {
        boolean superuser = context.rights().isSuperuser();
        Map<String, String> settings = new HashMap<>(old);
        if (statement.name() == null) {
            settings.keySet().removeIf(key -> superuser || !Settings.isForSuperusers(key));
            return settings;
        }
        Settings.requireMaySet(Settings.named(statement.name()).key(), superuser);
        String value = Settings.checked(statement.name(), statement.values());
        settings.compute(Settings.named(statement.name()).key(), (_, _) -> value);
        return settings;
    }

    /// Gives the copies of a database and its schemas the default privileges of the originals.
    public void copyDefaultGrants(Map<Long, Long> copies) {
        for (Role role : context.catalog().all(Role.class)) {
            List<Role.DefaultGrant> grants = new ArrayList<>(role.defaultGrants());
            for (Role.DefaultGrant each : role.defaultGrants()) {
                Long copy = copies.get(each.container());
                if (copy != null) {
                    grants.add(new Role.DefaultGrant(copy, each.kind(), each.grant()));
                }
            }
            if (grants.size() > role.defaultGrants().size()) {
                roles().put(role.withDefaultGrants(grants));
            }
        }
    }

    public void drop(AccessControl.DropRoles statement) {
        for (RoleName name : statement.roles()) {
            if (!name.keyword() && context.catalog().findRole(name.text()).isEmpty()) {
                context.failOrSkip(statement.ifExists(), Roles.missing(name));
            } else {
                drop(roles().find(name));
            }
        }
    }

    private void drop(Role role) {
        if (isSelf(role) || role.oid() == context.host().identity().session().oid()) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE,
                    "%s user cannot be dropped",
                    isSelf(role) ? "current" : "session");
        }
        if (role.oid() < Entry.FIRST_USER_OID) {
            throw SqlError.of(
                    SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                    "cannot drop role %s because it is required by the database system",
                    role.name());
        }
        requireManager(role, "drop");
        List<String> ties = ties(role.oid());
        if (!ties.isEmpty()) {
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "role \"%s\" cannot be dropped because some objects depend on it",
                            role.name())
                    .detail("%s", String.join("\n", ties))
                    .hint("Use REASSIGN OWNED and DROP OWNED in each database first.");
        }
        context.editor().lockName(Roles.NO_CONTAINER, "");
        context.catalog()
                .all(Role.class)
                .forEach(member -> new MembershipCommands(context).remove(member, role.oid()));
        for (Database database : context.catalog().all(Database.class)) {
            if (!database.settingsOf(role.oid()).isEmpty()) {
                setIn(database, role.oid(), Map.of());
            }
        }
        context.editor().drop(role.oid());
    }

    private List<String> ties(long role) {
        Catalog catalog = context.catalog();
        Stream<String> objects =
                catalog.all(Access.class).reversed().stream()
                        .filter(access -> access.roles().anyMatch(named -> named == role))
                        .map(access -> describeTie(access, role, catalog));
        Stream<String> defaults =
                catalog.all(Role.class).stream()
                        .flatMap(creator -> defaultsNaming(creator, role, catalog));
        Stream<String> memberships = new MembershipCommands(context).describeGrantedBy(role);
        Stream<String> policies =
                Lists.only(catalog.dependentsOf(role), Table.class).stream()
                        .flatMap(table -> policiesNaming(table, role));
        return Stream.of(objects, policies, defaults, memberships)
                .flatMap(ties -> ties)
                .distinct()
                .toList();
    }

    private static Stream<String> policiesNaming(Table table, long role) {
        return table.rowSecurity().policies().stream()
                .filter(policy -> policy.roles().contains(role))
                .map(policy -> "target of policy " + policy.name() + " on table " + table.name());
    }

    private static Stream<String> defaultsNaming(Role creator, long role, Catalog catalog) {
        return creator.defaultGrants().stream()
                .filter(each -> namesRole(each, role, catalog, creator))
                .map(each -> describeDefault(each, catalog, creator));
    }

    private static boolean namesRole(
            Role.DefaultGrant each, long role, Catalog catalog, Role creator) {
        return (creator.oid() == role || each.grant().grantee() == role)
                && catalog.find(each.container()).isPresent();
    }

    private static String describeDefault(Role.DefaultGrant each, Catalog catalog, Role creator) {
        return "default privileges of role "
                + creator.name()
                + " in "
                + catalog.describe(each.container());
    }

    private static String describeTie(Access access, long role, Catalog catalog) {
        return (access.owner() == role ? "owner of " : "privileges for ")
                + catalog.describe(access.subject());
    }

    private boolean isSelf(Role role) {
        return role.oid() == context.rights().role().oid();
    }

    private void requireManager(Role role, String verb) {
        requireUnreserved(role.name());
        RolePrivileges rights = context.rights();
        if (!rights.isSuperuser()
                && (role.has(Attribute.SUPERUSER)
                        || !rights.role().has(Attribute.CREATEROLE)
                        || !rights.administers(role.oid()))) {
            throw RolePrivileges.denied("permission denied to %s role", verb)
                    .detail(
                            "It takes the CREATEROLE attribute and the ADMIN option on role \"%s\", or for a superuser, another.",
                            role.name());
        }
    }

    private void requireAttributes(Role before, Role after, String verb) {
        RolePrivileges rights = context.rights();
        for (Attribute attribute :
                List.of(
                        Attribute.SUPERUSER,
                        Attribute.CREATEDB,
                        Attribute.REPLICATION,
                        Attribute.BYPASSRLS)) {
            if (before.has(attribute) != after.has(attribute)
                    && !rights.isSuperuser()
                    && !rights.role().has(attribute)) {
                throw RolePrivileges.denied("permission denied to %s role", verb)
                        .detail("Only roles with the %s attribute may give or take it.", attribute);
            }
        }
    }

    private static void requireUnreserved(String name) {
        if (name.startsWith("pg_") || name.equals("public") || name.equals(Identity.NO_ROLE)) {
            throw SqlError.of(SqlState.RESERVED_NAME, "role name \"%s\" is reserved", name);
        }
    }

    private void requireFree(String name) {
        requireUnreserved(name);
        if (context.catalog().findRole(name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_OBJECT, "role \"%s\" already exists", name);
        }
    }

    private Role withOptions(Role old, List<Option> options) {
        Role role = old;
        Set<String> seen = new HashSet<>();
        for (Option option : options) {
            if (!seen.add(option.name())) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
                        .at(option.position());
            }
            role = withOption(role, option.name(), Objects.requireNonNullElse(option.value(), ""));
        }
        return role;
    }

    private Role withOption(Role role, String name, String value) {
        return switch (name) {
            case "password" -> {
                requireStoredPassword(role);
                yield role.withPassword(verifierOf(value), role.validUntil());
            }
            case "valid_until" -> {
                Long validUntil =
                        (Long)
                                SqlType.TIMESTAMPTZ.parse(
                                        value, context.planning().environment().textContext());
                yield role.withPassword(role.verifier(), validUntil);
            }
            case "connection_limit" -> {
                long limit = Long.parseLong(value);
                if (limit < -1 || limit > Integer.MAX_VALUE) {
                    throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "invalid connection limit: %d",
                            limit);
                }
                yield role.withAttributes(role.attributes(), (int) limit);
            }
            default -> {
                Set<Attribute> attributes = new HashSet<>(role.attributes());
                Attribute attribute = Attribute.valueOf(name.toUpperCase(Locale.ROOT));
                if (Boolean.parseBoolean(value)) {
                    attributes.add(attribute);
                } else {
                    attributes.remove(attribute);
                }
                yield role.withAttributes(attributes, role.connectionLimit());
            }
        };
    }

    private void requireStoredPassword(Role role) {
        if (context.host().passwords().isInFile(role)) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "the password of role \"%s\" is set by the server's password file",
                            role.name())
                    .hint(
                            "Change the file that --password-file names, and restart each coordinator.");
        }
    }

    /// Null for the empty password, which a client such as psql sends as a verifier.
    private static @Nullable String verifierOf(String password) {
        if (MD5_HASH.matcher(password).matches()) {
            throw SqlError.unsupported("an MD5-encrypted password")
                    .hint("Give the password itself, or a SCRAM-SHA-256 verifier.");
        }
        if (password.length() > MAX_PASSWORD_LENGTH) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a password can have at most %d characters",
                    MAX_PASSWORD_LENGTH);
        }
        ScramVerifier verifier = ScramVerifier.of(password);
        return verifier.isOfEmptyPassword() ? null : verifier.toString();
    }

    private Roles roles() {
        return new Roles(context);
    }
}
