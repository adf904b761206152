package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Access.Grant;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.UserType;
import io.coppice.coordinator.access.Rights;
import io.coppice.coordinator.ast.AccessControl;
import io.coppice.coordinator.ast.QualifiedName;
import io.coppice.coordinator.ast.RoleName;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/// Gives objects their owners.
record Owners(Workbench bench) {
    /// A new object belongs to the current role.
    void adopt(Entry object) {
        adopt(object, bench.rights().role().oid());
    }

    /// Makes a role the first owner of an object, with the grants that the role has asked new objects to have.
    void adopt(Entry object, long owner) {
        Securable kind = Grants.kindOf(object);
        List<Long> containers = List.of(bench.editor().database(), containerOf(object));
        List<Role.DefaultGrant> defaults =
                Lists.filter(
                        bench.catalog().role(owner).defaultGrants(),
                        each -> each.kind() == kind && containers.contains(each.container()));
        List<Grant> grants = new ArrayList<>(kind.initialGrants(owner));
        defaults.forEach(each -> Grants.apply(grants, each.grant(), true));
        grants.sort(Comparator.comparingLong(Grant::grantee));
        if (owner != Role.BOOTSTRAP || !defaults.isEmpty()) {
            bench.editor().put(new Access(object.oid(), owner, defaults.isEmpty() ? null : grants));
        }
    }

    /// The schema or database in which it takes CREATE to make the object; zero for a database.
    private long containerOf(Entry object) {
        return switch (object) {
            case Relation relation -> bench.catalog().schemaOf(relation).oid();
            case UserType type -> type.schema();
            case Schema schema -> schema.database();
            default -> 0;
        };
    }

    /// The role that an object is to be given to, which the current one must be able to become.
    Role heir(RoleName name) {
        Role role = new Roles(bench).find(name);
        if (!bench.rights().mayBecome(role.oid())) {
            throw Rights.denied("must be able to SET ROLE \"%s\"", role.name());
        }
        return role;
    }

    void give(AccessControl.SetOwner statement) {
        QualifiedName name = statement.name();
        Optional<?> found =
                switch (statement.kind()) {
                    case DATABASE -> Optional.of(new Namespaces(bench).database(name.name()));
                    case SCHEMA -> Optional.of(bench.schema(name.name()));
                    case TYPE -> Optional.of(bench.type(name));
                    default -> new Labels(bench).find(statement.kind(), name, statement.ifExists());
                };
        // An index has no owner but its table's.
        if (found.orElse(null) instanceof Entry object) {
            give(object, statement.owner());
        }
    }

    void give(Entry object, RoleName name) {
        Rights rights = bench.rights();
        rights.requireOwner(object.oid());
        Role heir = heir(name);
        if (heir.oid() == bench.catalog().access(object.oid()).owner()) {
            return;
        }
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot change owner of sequence \"%s\"",
                            sequence.name())
                    .detail(
                            "It is linked to %s.",
                            bench.catalog().describe(sequence.owner().table()));
        }
        if (!rights.isSuperuser()) {
            switch (object) {
                case Database _ -> Permissions.requireCreateDatabase(rights, "change owner of");
                case Schema schema -> rights.require(schema.database(), Privilege.CREATE);
                default -> rights.of(heir.oid()).require(containerOf(object), Privilege.CREATE);
            }
        }
        transfer(object, heir.oid());
    }

    private void transfer(Entry object, long heir) {
        Access old = bench.catalog().access(object.oid());
        LongUnaryOperator follow = role -> role == old.owner() ? heir : role;
        List<Grant> grants = new ArrayList<>();
        old.explicitGrants()
                .forEach(
                        grant ->
                                Grants.apply(
                                        grants,
                                        new Grant(
                                                follow.applyAsLong(grant.grantee()),
                                                follow.applyAsLong(grant.grantor()),
                                                grant.privilege(),
                                                grant.grantable()),
                                        true));
        new Grants(bench).put(new Access(object.oid(), heir, old.grants() == null ? null : grants));
        new Sequences(bench)
                .ownedBy(object.oid(), _ -> true)
                .forEach(sequence -> transfer(sequence, heir));
    }

    void reassign(AccessControl.ReassignOwned statement) {
        Set<Long> roles = inherited(statement.roles(), "reassign");
        long heir = inherited(List.of(statement.heir()), "reassign").iterator().next();
        objects()
                .filter(object -> roles.contains(bench.catalog().access(object.oid()).owner()))
                .toList()
                .forEach(object -> transfer(object, heir));
    }

    /// Drops what the roles own in this database, and revokes what they were granted here and on databases.
    void dropOwned(AccessControl.DropOwned statement) {
        Set<Long> roles = inherited(statement.roles(), "drop");
        new Demolition(bench, statement.cascade())
                .dropQuietly(
                        objects()
                                .filter(
                                        object ->
                                                !(object instanceof Database)
                                                        && roles.contains(
                                                                bench.catalog()
                                                                        .access(object.oid())
                                                                        .owner()))
                                .toList());
        for (Entry object : objects().toList()) {
            Access access = bench.catalog().access(object.oid());
            if (access.grants() != null
                    && !roles.contains(access.owner())
                    && access.roles().anyMatch(roles::contains)) {
                new Grants(bench)
                        .put(
                                new Access(
                                        object.oid(),
                                        access.owner(),
                                        Grants.rooted(
                                                Lists.filter(
                                                        access.grants(),
                                                        grant -> !roles.contains(grant.grantee())),
                                                access.owner())));
            }
        }
        Set<Long> containers =
                new HashSet<>(
                        Lists.append(
                                Lists.map(
                                        bench.catalog().schemas(bench.editor().database()),
                                        Schema::oid),
                                bench.editor().database()));
        for (Role creator : bench.catalog().all(Role.class)) {
            List<Role.DefaultGrant> kept =
                    Lists.filter(
                            creator.defaultGrants(),
                            each ->
                                    !containers.contains(each.container())
                                            || !(roles.contains(creator.oid())
                                                    || roles.contains(each.grant().grantee())));
            if (kept.size() < creator.defaultGrants().size()) {
                new Roles(bench).put(creator.withDefaultGrants(kept));
            }
        }
    }

    private Set<Long> inherited(List<RoleName> names, String verb) {
        Set<Long> roles = Set.copyOf(Lists.map(names, name -> new Roles(bench).find(name).oid()));
        if (!roles.stream().allMatch(bench.rights()::inherits)) {
            throw Rights.denied("permission denied to %s objects", verb);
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
        Catalog catalog = bench.catalog();
        return Stream.concat(
                catalog.all(Database.class).stream(),
                catalog.schemas(bench.editor().database()).stream()
                        .flatMap(
                                schema ->
                                        Stream.concat(
                                                Stream.of(schema),
                                                catalog.entriesIn(schema.oid()).stream())));
    }
}
