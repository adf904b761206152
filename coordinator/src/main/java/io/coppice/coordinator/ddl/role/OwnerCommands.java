package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Access.Grant;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoleName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Gives objects their owners.
public record OwnerCommands(DdlContext context) {
    /// A new object belongs to the current role.
    public void adopt(Entry object) {
        adopt(object, context.rights().role().oid());
    }

    /// Makes a role the first owner of an object, with the grants that the role has asked new objects to have.
    public void adopt(Entry object, long owner) {
        Securable kind = GrantCommands.kindOf(object);
        List<Long> containers = List.of(context.editor().database(), containerOf(object));
        List<Role.DefaultGrant> defaults =
                Lists.filter(
                        context.catalog().role(owner).defaultGrants(),
                        each -> each.kind() == kind && containers.contains(each.container()));
        boolean replaced =
                Lists.any(
                        defaults,
                        each ->
                                kind.replacesInitialGrants(
                                        each.container() == containers.getFirst()));
        List<Grant> grants = new ArrayList<>(replaced ? List.of() : kind.initialGrants(owner));
        defaults.forEach(each -> GrantCommands.apply(grants, each.grant(), true));
        grants.sort(Comparator.comparingLong(Grant::grantee));
        if (owner != Role.BOOTSTRAP || !defaults.isEmpty()) {
            context.editor()
                    .put(new Access(object.oid(), owner, defaults.isEmpty() ? null : grants));
        }
    }

    /// The schema or database in which it takes CREATE to make the object; zero for a database.
    private long containerOf(Entry object) {
        return switch (object) {
            case Relation relation -> context.catalog().schemaOf(relation).oid();
            case NamedType type -> type.schema();
            case Routine routine -> routine.schema();
            case Operator operator -> operator.schema();
            case Schema schema -> schema.database();
            default -> 0;
        };
    }

    /// The role that an object is to be given to, which the current one must be able to become.
    public Role heir(RoleName name) {
        Role role = new Roles(context).find(name);
        if (!context.rights().mayBecome(role.oid())) {
            throw RolePrivileges.denied("must be able to SET ROLE \"%s\"", role.name());
        }
        return role;
    }

    public void give(AccessControl.SetOwner statement) {
        QualifiedName name = statement.name();
        Optional<?> found =
                switch (statement.kind()) {
                    case DATABASE -> Optional.of(new ObjectLookup(context).database(name.name()));
                    case SCHEMA -> Optional.of(new ObjectLookup(context).schema(name.name()));
                    case TYPE, DOMAIN ->
                            Optional.of(new ObjectLookup(context).type(statement.kind(), name));
                    default ->
                            new ObjectLookup(context)
                                    .find(statement.kind(), name, statement.ifExists());
                };
        // An index has no owner but its table's.
        if (found.orElse(null) instanceof Entry object) {
            give(object, statement.owner());
        }
    }

    public void give(Entry object, RoleName name) {
        RolePrivileges rights = context.rights();
        rights.requireOwner(object.oid());
        Role heir = heir(name);
        if (heir.oid() == context.catalog().access(object.oid()).owner()) {
            return;
        }
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot change owner of sequence \"%s\"",
                            sequence.name())
                    .detail(
                            "It is linked to %s.",
                            context.catalog().describe(sequence.owner().table()));
        }
        if (!rights.isSuperuser()) {
            switch (object) {
                case Database _ -> DdlPrivileges.requireCreateDatabase(rights, "change owner of");
                case Schema schema -> rights.require(schema.database(), Privilege.CREATE);
                default -> rights.of(heir.oid()).require(containerOf(object), Privilege.CREATE);
            }
        }
        transfer(object, heir.oid());
    }

    private void transfer(Entry object, long heir) {
        Access old = context.catalog().access(object.oid());
        LongUnaryOperator follow = role -> role == old.owner() ? heir : role;
        new GrantCommands(context).put(old.map(heir, grants -> transferred(follow, grants)));
        context.catalog()
                .dependencies()
                .sequencesOwnedBy(ObjectAddress.of(object.oid()))
                .forEach(sequence -> transfer(sequence, heir));
    }

    private static List<Grant> transferred(LongUnaryOperator follow, List<Grant> old) {
        List<Grant> grants = new ArrayList<>();
        for (Grant grant : old) {
            long grantee = follow.applyAsLong(grant.grantee());
            long grantor = follow.applyAsLong(grant.grantor());
            GrantCommands.apply(
                    grants,
                    new Grant(grantee, grantor, grant.privilege(), grant.grantable()),
                    true);
        }
        return grants;
    }

    public void reassign(AccessControl.ReassignOwned statement) {
        Set<Long> roles = inherited(statement.roles(), "reassign");
        long heir = inherited(List.of(statement.heir()), "reassign").iterator().next();
        objects()
                .filter(object -> roles.contains(context.catalog().access(object.oid()).owner()))
                .toList()
                .forEach(object -> transfer(object, heir));
    }

    /// Drops what the roles own in this database, and revokes what they were granted here and on databases.
    public void dropOwned(AccessControl.DropOwned statement) {
        Set<Long> roles = inherited(statement.roles(), "drop");
        Predicate<Entry> isTheirs =
                object -> roles.contains(context.catalog().access(object.oid()).owner());
        List<ObjectAddress> owned =
                objects()
                        .filter(object -> !(object instanceof Database))
                        .filter(isTheirs)
                        .map(object -> ObjectAddress.of(object.oid()))
                        .toList();
        new DropCascade(context, statement.cascade()).drop(owned);
        new MembershipCommands(context).revokeGrantedBy(roles);
        Lists.only(objects().toList(), Table.class).forEach(table -> leavePolicies(table, roles));
        for (Entry object : objects().toList()) {
            Access access = context.catalog().access(object.oid());
            if (!roles.contains(access.owner()) && access.roles().anyMatch(roles::contains)) {
                Predicate<Grant> stays = grant -> !roles.contains(grant.grantee());
                Access kept = access.map(access.owner(), grants -> Lists.filter(grants, stays));
                new GrantCommands(context).put(kept.rooted());
            }
        }
        Set<Long> containers =
                new HashSet<>(
                        Lists.append(
                                Lists.map(
                                        context.catalog().schemas(context.editor().database()),
                                        Schema::oid),
                                context.editor().database()));
        for (Role creator : context.catalog().all(Role.class)) {
            List<Role.DefaultGrant> kept =
                    Lists.filter(
                            creator.defaultGrants(),
                            each -> outlives(each, roles, containers, creator));
            if (kept.size() < creator.defaultGrants().size()) {
                new Roles(context).put(creator.withDefaultGrants(kept));
            }
        }
    }

    /// A policy that is left without a role goes.
    private void leavePolicies(Table table, Set<Long> roles) {
        for (Policy policy : table.rowSecurity().policies()) {
            List<Long> kept = Lists.filter(policy.roles(), role -> !roles.contains(role));
            if (kept.isEmpty()) {
                new DropCascade(context, false)
                        .drop(List.of(ObjectAddress.policy(table.oid(), policy.oid())));
            } else if (kept.size() < policy.roles().size()) {
                context.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
                context.edit(
                        table.oid(),
                        draft ->
                                draft.rowSecurity = draft.rowSecurity.with(policy.withRoles(kept)));
            }
        }
    }

    private static boolean outlives(
            Role.DefaultGrant each, Set<Long> roles, Set<Long> containers, Role creator) {
        return !containers.contains(each.container())
                || !(roles.contains(creator.oid()) || roles.contains(each.grant().grantee()));
    }

    private Set<Long> inherited(List<RoleName> names, String verb) {
        Set<Long> roles = Set.copyOf(Lists.map(names, name -> new Roles(context).find(name).oid()));
        if (!roles.stream().allMatch(context.rights()::inherits)) {
            throw RolePrivileges.denied("permission denied to %s objects", verb);
        }
        if (verb.equals("drop") && roles.stream().anyMatch(role -> role < Entry.FIRST_USER_OID)) {
            throw SqlError.of(
                    SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                    "cannot drop objects owned by a role that the database system requires");
        }
        return roles;
    }

    /// The databases, and all that is in this one.
    private Stream<Entry> objects() {
        Catalog catalog = context.catalog();
        return Stream.concat(
                catalog.all(Database.class).stream(),
                catalog.schemas(context.editor().database()).stream()
                        .flatMap(schema -> withEntries(schema, catalog)));
    }

    private static Stream<Entry> withEntries(Schema schema, Catalog catalog) {
        return Stream.concat(Stream.of(schema), catalog.entriesIn(schema.oid()).stream());
    }
}
