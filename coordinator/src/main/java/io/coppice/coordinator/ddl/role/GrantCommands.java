package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Access.Grant;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.AccessControl.Change;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoleName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// GRANT and REVOKE of privileges, on objects that exist and on those yet to be made.
public record GrantCommands(DdlContext context) {
    public void change(AccessControl.ChangePrivileges statement) {
        for (QualifiedName name : statement.names()) {
            objectsNamed(statement, name).forEach(object -> change(object, statement.change()));
        }
    }

    public void change(AccessControl.ChangeRoutinePrivileges statement) {
        statement
                .routines()
                .forEach(
                        target ->
                                change(
                                        new RoutineLookup(context).require(target),
                                        statement.change()));
    }

    private List<Entry> objectsNamed(AccessControl.ChangePrivileges statement, QualifiedName name) {
        AccessControl.Target target = statement.change().target();
        if (statement.wholeSchemas()) {
            return Lists.filter(
                    context.catalog()
                            .entriesIn(new ObjectLookup(context).schema(name.name()).oid()),
                    entry ->
                            Securable.of(entry)
                                            .filter(kind -> kind.name().equals(target.name()))
                                            .isPresent()
                                    && (!(entry instanceof Routine routine)
                                            || statement.routines().includes(routine.procedure())));
        }
        return List.of(
                switch (target) {
                    case DATABASE -> new ObjectLookup(context).database(name.name());
                    case SCHEMA -> new ObjectLookup(context).schema(name.name());
                    case TABLE, SEQUENCE, ROUTINE -> {
                        Relation relation =
                                new ObjectLookup(context)
                                        .find(Ddl.ObjectKind.TABLE, name, false)
                                        .orElseThrow();
                        if (!(relation instanceof Entry entry)
                                || (target != AccessControl.Target.TABLE
                                        && !(relation instanceof Sequence))) {
                            throw ObjectLookup.notA(
                                    target.name().toLowerCase(Locale.ROOT), relation);
                        }
                        yield entry;
                    }
                });
    }

    static Securable kindOf(Entry entry) {
        return Securable.of(entry).orElseThrow();
    }

    private void change(Entry object, Change change) {
        Securable kind = kindOf(object);
        List<Privilege> asked = privileges(change, kind);
        Map<Integer, List<Privilege>> ofColumns = columnPrivileges(change, object);
        if (!context.rights().sees(object.oid())) {
            context.rights().require(object.oid());
        }
        Access access = context.catalog().access(object.oid());
        if (!asked.isEmpty()) {
            access = access.withGrants(changed(access.grantsAs(kind), object, 0, asked, change));
        }
        if (!change.grants()) {
            // What is revoked from a table goes from its columns too.
            for (int id : access.columnGrants().keySet()) {
                access =
                        access.withColumn(
                                id, applied(access.onColumn(id), object, id, asked, change));
            }
        }
        for (Map.Entry<Integer, List<Privilege>> column : ofColumns.entrySet()) {
            int id = column.getKey();
            access =
                    access.withColumn(
                            id,
                            changed(access.onColumn(id), object, id, column.getValue(), change));
        }
        Access kept = access.rooted();
        if (!kept.equals(access) && !change.cascade()) {
            throw dependentPrivileges();
        }
        put(kept);
    }

    static SqlError dependentPrivileges() {
        return SqlError.of(SqlState.DEPENDENT_OBJECTS_STILL_EXIST, "dependent privileges exist")
                .hint("Use CASCADE to revoke them too.");
    }

    /// As [#applied], with a warning if the current role may not do it all.
    private List<Grant> changed(
            List<Grant> old, Entry object, int columnId, List<Privilege> asked, Change change) {
        List<Privilege> allowed =
                Lists.filter(
                        asked,
                        privilege ->
                                context.rights()
                                        .grantorOf(object.oid(), columnId, privilege)
                                        .isPresent());
        boolean listed = change.privileges().getFirst().word() != null;
        if (allowed.isEmpty() || (allowed.size() < asked.size() && listed)) {
            SqlError warning =
                    SqlError.of(
                            SqlState.WARNING,
                            "%s privileges %s for %s",
                            allowed.isEmpty() ? "no" : "not all",
                            change.grants() ? "were granted" : "could be revoked",
                            context.catalog().describe(object.oid()));
            context.host().warn(warning);
        }
        return applied(old, object, columnId, asked, change);
    }

    /// @param columnId zero for the whole object
    private List<Grant> applied(
            List<Grant> old, Entry object, int columnId, List<Privilege> asked, Change change) {
        List<Grant> grants = new ArrayList<>(old);
        for (long grantee : grantees(change)) {
            for (Privilege privilege : asked) {
                OptionalLong grantor =
                        context.rights().grantorOf(object.oid(), columnId, privilege);
                if (grantor.isPresent()) {
                    Grant grant =
                            new Grant(grantee, grantor.getAsLong(), privilege, change.option());
                    apply(grants, grant, change.grants());
                }
            }
        }
        return grants;
    }

    void put(Access access) {
        context.lock(access.oid(), TableLock.EXCLUSIVE);
        context.editor().put(access);
    }

    /// Adds a grant, or else takes away the privilege or, if `grant` is grantable, only the right to pass it on.
    static void apply(List<Grant> grants, Grant grant, boolean adds) {
        Grant plain = new Grant(grant.grantee(), grant.grantor(), grant.privilege(), false);
        Grant grantable = new Grant(grant.grantee(), grant.grantor(), grant.privilege(), true);
        if (!adds && !grant.grantable()) {
            grants.removeAll(List.of(plain, grantable));
        } else if (!adds) {
            Collections.replaceAll(grants, grantable, plain);
        } else if (!grants.contains(grantable) && !Collections.replaceAll(grants, plain, grant)) {
            grants.add(grant);
        }
    }

    private List<Long> grantees(Change change) {
        List<Long> grantees = Lists.map(change.grantees(), new Roles(context)::grantee);
        if (change.grants() && change.option() && grantees.contains(Role.PUBLIC)) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION, "grant options can only be granted to roles");
        }
        return grantees;
    }

    /// Those on the whole object.
    private static List<Privilege> privileges(Change change, Securable kind) {
        List<Privilege> asked = new ArrayList<>();
        for (AccessControl.Granted granted : change.privileges()) {
            if (granted.columns().isEmpty()) {
                asked.addAll(
                        granted.word() == null
                                ? kind.privileges()
                                : List.of(privilegeOf(granted.word(), kind)));
            } else if (kind != Securable.TABLE) {
                throw SqlError.of(
                        SqlState.INVALID_GRANT_OPERATION,
                        "column privileges are only valid for relations");
            }
        }
        return asked;
    }

    /// By column id.
    private static Map<Integer, List<Privilege>> columnPrivileges(Change change, Entry object) {
        Map<Integer, List<Privilege>> asked = new TreeMap<>();
        for (AccessControl.Granted granted : change.privileges()) {
            for (Name name : granted.columns()) {
                int id = ObjectLookup.column((TypedRelation) object, name).id();
                asked.merge(id, ofColumns(granted.word()), Lists::concat);
            }
        }
        return asked;
    }

    private static List<Privilege> ofColumns(@Nullable String word) {
        if (word == null) {
            return Privilege.OF_COLUMNS;
        }
        Privilege privilege = Privilege.named(word).orElseThrow(() -> unknownPrivilege(word));
        if (!Privilege.OF_COLUMNS.contains(privilege)) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "invalid privilege type %s for column",
                    privilege);
        }
        return List.of(privilege);
    }

    private static Privilege privilegeOf(String word, Securable kind) {
        Privilege privilege = Privilege.named(word).orElseThrow(() -> unknownPrivilege(word));
        if (!kind.privileges().contains(privilege)) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "invalid privilege type %s for %s",
                    privilege,
                    kind == Securable.ROUTINE ? "function" : kind.name().toLowerCase(Locale.ROOT));
        }
        return privilege;
    }

    private static SqlError unknownPrivilege(String word) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "unrecognized privilege type \"%s\"", word);
    }

    public void change(AccessControl.ChangeDefaults statement) {
        Change change = statement.change();
        if (Lists.any(change.privileges(), granted -> !granted.columns().isEmpty())) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "default privileges cannot be set for columns");
        }
        if (change.target() == AccessControl.Target.SCHEMA && !statement.schemas().isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "cannot use IN SCHEMA clause when using GRANT/REVOKE ON SCHEMAS");
        }
        List<Long> containers =
                statement.schemas().isEmpty()
                        ? List.of(context.editor().database())
                        : Lists.map(
                                statement.schemas(),
                                name -> new ObjectLookup(context).schema(name).oid());
        for (RoleName name :
                statement.creators().isEmpty()
                        ? List.of(new RoleName("current_user", true))
                        : statement.creators()) {
            long creator = new Roles(context).find(name).oid();
            if (!context.rights().inherits(creator)) {
                throw RolePrivileges.denied("permission denied to change default privileges");
            }

            containers.forEach(
                    container ->
                            changeDefaults(context.catalog().role(creator), container, change));
        }
    }

    private void changeDefaults(Role creator, long container, Change change) {
        Securable kind = Securable.valueOf(change.target().name());
        List<Role.DefaultGrant> old =
                Lists.filter(
                        creator.defaultGrants(),
                        each -> each.container() == container && each.kind() == kind);
        List<Grant> grants = Lists.map(old, Role.DefaultGrant::grant);
        List<Grant> initial =
                kind.replacesInitialGrants(container == context.editor().database())
                        ? kind.initialGrants(creator.oid())
                        : List.of();
        if (old.isEmpty()) {
            grants.addAll(initial);
        }
        for (long grantee : grantees(change)) {
            if (grantee == creator.oid() && container == context.editor().database()) {
                if (!change.grants()) {
                    throw SqlError.unsupported(
                            "revoking a role's default privileges on its own objects");
                }
                if (!change.option()) {
                    continue; // It has them already.
                }
            }
            for (Privilege privilege : privileges(change, kind)) {
                Grant grant = new Grant(grantee, creator.oid(), privilege, change.option());
                apply(grants, grant, change.grants());
            }
        }
        if (Set.copyOf(grants).equals(Set.copyOf(initial))) {
            grants.clear();
        }
        List<Role.DefaultGrant> defaults =
                Lists.map(grants, grant -> new Role.DefaultGrant(container, kind, grant));
        new Roles(context)
                .put(
                        creator.withDefaultGrants(
                                Lists.concat(
                                        Lists.except(creator.defaultGrants(), old), defaults)));
    }
}
