package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Access.Grant;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Sequence;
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
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoleName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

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
                    entry -> kindOf(entry).name().equals(target.name()));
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
        RolePrivileges rights = context.rights();
        List<Privilege> asked = privileges(change, kind);
        List<Long> grantees = grantees(change);
        if (!rights.sees(object.oid())) {
            rights.require(object.oid());
        }
        Access access = context.catalog().access(object.oid());
        List<Grant> grants = new ArrayList<>(access.grantsAs(kind));
        List<Privilege> allowed =
                Lists.filter(
                        asked, privilege -> rights.grantorOf(object.oid(), privilege).isPresent());
        for (long grantee : grantees) {
            for (Privilege privilege : allowed) {
                apply(
                        grants,
                        new Grant(
                                grantee,
                                rights.grantorOf(object.oid(), privilege).orElseThrow(),
                                privilege,
                                change.option()),
                        change.grants());
            }
        }
        if (allowed.isEmpty()
                || (allowed.size() < asked.size() && !change.privileges().isEmpty())) {
            context.host()
                    .warn(
                            SqlError.of(
                                    SqlState.WARNING,
                                    "%s privileges %s for %s",
                                    allowed.isEmpty() ? "no" : "not all",
                                    change.grants() ? "were granted" : "could be revoked",
                                    context.catalog().describe(object.oid())));
        }
        List<Grant> kept = rooted(grants, access.owner());
        if (kept.size() < grants.size() && !change.cascade()) {
            throw SqlError.of(SqlState.DEPENDENT_OBJECTS_STILL_EXIST, "dependent privileges exist")
                    .hint("Use CASCADE to revoke them too.");
        }
        put(new Access(object.oid(), access.owner(), kept));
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

    /// The grants that a chain of grant options leads to from the owner.
    static List<Grant> rooted(List<Grant> grants, long owner) {
        Set<Grant> reached = new HashSet<>();
        Deque<Grant> unvisited =
                new ArrayDeque<>(Lists.filter(grants, grant -> grant.grantor() == owner));
        while (!unvisited.isEmpty()) {
            Grant next = unvisited.remove();
            if (reached.add(next) && next.grantable()) {
                unvisited.addAll(Lists.filter(grants, grant -> followsFrom(grant, next)));
            }
        }
        return Lists.filter(grants, reached::contains);
    }

    private static boolean followsFrom(Grant grant, Grant next) {
        return grant.grantor() == next.grantee() && grant.privilege() == next.privilege();
    }

    private List<Long> grantees(Change change) {
        List<Long> grantees = Lists.map(change.grantees(), new Roles(context)::grantee);
        if (change.grants() && change.option() && grantees.contains(Role.PUBLIC)) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION, "grant options can only be granted to roles");
        }
        return grantees;
    }

    private static List<Privilege> privileges(Change change, Securable kind) {
        return change.privileges().isEmpty()
                ? kind.privileges()
                : Lists.map(change.privileges(), word -> privilegeOf(word, kind));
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
            if (grantee == creator.oid()
                    && !change.grants()
                    && container == context.editor().database()) {
                throw SqlError.unsupported(
                        "revoking a role's default privileges on its own objects");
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
