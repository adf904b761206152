package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Role.Attribute;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Securable;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.planner.access.RolePrivileges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The relations of `pg_catalog` that describe roles and their grants.
final class RoleCatalogs {
    private static final String MASK = "********";

    /// Memberships and default privileges have no oids of their own, and take them from this range.
    private static final long FIRST_INVENTED_OID = 3_000_000_000L;

    private record Member(long oid, Role role, Role.Membership of) {}

    private record Defaults(long oid, Role creator, List<Role.DefaultGrant> grants) {}

    private RoleCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                roles(),
                identities(),
                users(),
                members(),
                defaults(),
                StandardGrants.onTables("table_privileges", 50),
                StandardGrants.onTables("role_table_grants", 51),
                StandardGrants.onColumns("column_privileges", 52),
                StandardGrants.onColumns("role_column_grants", 53));
    }

    private static Stream<Role> stored(SessionView view) {
        return view.catalog().all(Role.class).stream();
    }

    private static SystemRelation<Role> withAttributes(SystemRelation<Role> relation) {
        return relation.column("rolname name", Role::name)
                .column("rolsuper bool", role -> role.has(Attribute.SUPERUSER))
                .column("rolinherit bool", role -> role.has(Attribute.INHERIT))
                .column("rolcreaterole bool", role -> role.has(Attribute.CREATEROLE))
                .column("rolcreatedb bool", role -> role.has(Attribute.CREATEDB))
                .column("rolcanlogin bool", role -> role.has(Attribute.LOGIN))
                .column("rolreplication bool", role -> role.has(Attribute.REPLICATION));
    }

    private static SystemRelation<?> roles() {
        return withAttributes(SystemRelation.of("pg_roles", 12_004, RoleCatalogs::stored))
                .column("rolconnlimit int4", Role::connectionLimit)
                .constant("rolpassword text", MASK)
                .column("rolvaliduntil timestamptz", Role::validUntil)
                .column("rolbypassrls bool", role -> role.has(Attribute.BYPASSRLS))
                .column("rolconfig text[]", SessionDefaults::of)
                .column("oid oid", Role::oid);
    }

    private static SystemRelation<?> identities() {
        return withAttributes(
                        SystemRelation.of("pg_authid", 1260, RoleCatalogs::rolesForSuperuser)
                                .column("oid oid", Role::oid))
                .column("rolbypassrls bool", role -> role.has(Attribute.BYPASSRLS))
                .column("rolconnlimit int4", Role::connectionLimit)
                .column("rolpassword text", Role::verifier)
                .column("rolvaliduntil timestamptz", Role::validUntil);
    }

    private static Stream<Role> rolesForSuperuser(SessionView view) {
        if (!view.rights().isSuperuser()) {
            throw RolePrivileges.denied("permission denied for table pg_authid");
        }
        return stored(view);
    }

    private static SystemRelation<?> users() {
        return SystemRelation.of(
                        "pg_user",
                        12_005,
                        view -> stored(view).filter(role -> role.has(Attribute.LOGIN)))
                .column("usename name", Role::name)
                .column("usesysid oid", Role::oid)
                .column("usecreatedb bool", role -> role.has(Attribute.CREATEDB))
                .column("usesuper bool", role -> role.has(Attribute.SUPERUSER))
                .column("userepl bool", role -> role.has(Attribute.REPLICATION))
                .column("usebypassrls bool", role -> role.has(Attribute.BYPASSRLS))
                .constant("passwd text", MASK)
                .column("valuntil timestamptz", Role::validUntil)
                .column("useconfig text[]", SessionDefaults::of);
    }

    private static SystemRelation<?> members() {
        return SystemRelation.of("pg_auth_members", 1261, RoleCatalogs::membersOf)
                .column("oid oid", Member::oid)
                .column("roleid oid", row -> row.of().role())
                .column("member oid", row -> row.role().oid())
                .column("grantor oid", row -> row.of().shownGrantor())
                .column("admin_option bool", row -> row.of().admin())
                .column("inherit_option bool", row -> row.of().inherit())
                .column("set_option bool", row -> row.of().set());
    }

    private static Stream<Member> membersOf(SessionView view) {
        List<Member> rows = new ArrayList<>();
        for (Role role : stored(view).toList()) {
            for (Role.Membership of : role.memberOf()) {
                rows.add(new Member(FIRST_INVENTED_OID + rows.size(), role, of));
            }
        }
        return rows.stream();
    }

    private static SystemRelation<?> defaults() {
        return SystemRelation.of("pg_default_acl", 826, RoleCatalogs::defaultsOf)
                .column("oid oid", Defaults::oid)
                .column("defaclrole oid", row -> row.creator().oid())
                .lookup(
                        "defaclnamespace oid",
                        (view, row) ->
                                isGlobal(view, row) ? 0 : row.grants().getFirst().container())
                .column(
                        "defaclobjtype char",
                        row ->
                                switch (row.grants().getFirst().kind()) {
                                    case OPERATOR ->
                                            throw new IllegalStateException(
                                                    "an operator has no grants");
                                    case SCHEMA -> 'n';
                                    case SEQUENCE -> 'S';
                                    case ROUTINE -> 'f';
                                    case TABLE, DATABASE, TYPE -> 'r';
                                })
                .lookup(
                        "defaclacl text[]",
                        (view, row) -> AccessText.of(view).items(grantsOf(view, row)));
    }

    private static List<Access.Grant> grantsOf(SessionView view, Defaults row) {
        Securable kind = row.grants().getFirst().kind();
        boolean adds = isGlobal(view, row) && !kind.replacesInitialGrants(true);
        List<Access.Grant> initial = adds ? kind.initialGrants(row.creator().oid()) : List.of();
        return Stream.concat(initial.stream(), row.grants().stream().map(Role.DefaultGrant::grant))
                .distinct()
                .toList();
    }

    private static boolean isGlobal(SessionView view, Defaults row) {
        return row.grants().getFirst().container() == view.planning().database();
    }

    private static Stream<Defaults> defaultsOf(SessionView view) {
        long database = view.planning().database();
        Set<Long> containers =
                Stream.concat(
                                Stream.of(database),
                                view.catalog().schemas(database).stream().map(Schema::oid))
                        .collect(Collectors.toSet());
        List<Defaults> rows = new ArrayList<>();
        for (Role role : stored(view).toList()) {
            for (List<Role.DefaultGrant> grants : grantsByTarget(containers, role)) {
                rows.add(new Defaults(FIRST_INVENTED_OID - 1 - rows.size(), role, grants));
            }
        }
        return rows.stream();
    }

    private static Collection<List<Role.DefaultGrant>> grantsByTarget(
            Set<Long> containers, Role role) {
        return role.defaultGrants().stream()
                .filter(each -> containers.contains(each.container()))
                .collect(
                        Collectors.groupingBy(
                                each -> Map.entry(each.container(), each.kind()),
                                LinkedHashMap::new,
                                Collectors.toList()))
                .values();
    }
}
