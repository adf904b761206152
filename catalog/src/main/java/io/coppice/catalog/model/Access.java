package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Who owns an object, and who may do what with it. It is an entry of its own, so that GRANT neither
/// waits for a table's readers nor tells its shards. An object without one is the bootstrap role's.
///
/// @param grants null until the first GRANT or REVOKE, which means `Securable.initialGrants`
/// @param columnGrants by the id of each column that has some
@Stored(tag = "Access", fields = "subject owner grants columnGrants")
public record Access(
        long subject,
        long owner,
        @Nullable List<Grant> grants,
        Map<Integer, List<Grant>> columnGrants)
        implements Entry {
    /// Below the oids that comments take.
    private static final long FIRST_OID = -(1L << 40);

    /// @param grantable whether the grantee may pass it on
    @Stored(fields = "grantee grantor privilege grantable")
    public record Grant(long grantee, long grantor, Privilege privilege, boolean grantable) {
        private boolean followsFrom(Grant option) {
            return grantor == option.grantee && privilege == option.privilege;
        }
    }

    public Access {
        columnGrants = Objects.requireNonNullElse(columnGrants, Map.of());
    }

    public Access(long subject, long owner, @Nullable List<Grant> grants) {
        this(subject, owner, grants, Map.of());
    }

    public static long oidFor(long subject) {
        return FIRST_OID - subject;
    }

    /// That of a new database's `public` schema, where only the database's owner may create.
    public static Access ofPublicSchema(long schema) {
        Grant usage = new Grant(Role.PUBLIC, Role.DATABASE_OWNER, Privilege.USAGE, false);
        return new Access(
                schema,
                Role.DATABASE_OWNER,
                Stream.concat(
                                Securable.SCHEMA.initialGrants(Role.DATABASE_OWNER).stream(),
                                Stream.of(usage))
                        .toList());
    }

    @Override
    public long oid() {
        return oidFor(subject);
    }

    public List<Grant> grantsAs(Securable kind) {
        return grants != null ? grants : kind.initialGrants(owner);
    }

    public List<Grant> explicitGrants() {
        return grants != null ? grants : List.of();
    }

    public List<Grant> onColumn(int id) {
        return columnGrants.getOrDefault(id, List.of());
    }

    public Access withGrants(List<Grant> other) {
        return new Access(subject, owner, other, columnGrants);
    }

    public Access withColumn(int id, List<Grant> other) {
        Map<Integer, List<Grant>> changed = new TreeMap<>(columnGrants);
        changed.compute(id, (_, _) -> other.isEmpty() ? null : other);
        return new Access(subject, owner, grants, changed);
    }

    /// Changes the grants on the object and on each of its columns.
    public Access map(long newOwner, UnaryOperator<List<Grant>> change) {
        Access changed =
                new Access(subject, newOwner, grants == null ? null : change.apply(grants));
        for (int id : columnGrants.keySet()) {
            changed = changed.withColumn(id, change.apply(onColumn(id)));
        }
        return changed;
    }

    /// Only the grants that a chain of grant options leads to from the owner. An option on a table covers its columns.
    public Access rooted() {
        List<Grant> kept = rooted(explicitGrants(), explicitGrants());
        Access changed = new Access(subject, owner, grants == null ? null : kept);
        for (int id : columnGrants.keySet()) {
            changed =
                    changed.withColumn(id, rooted(onColumn(id), Lists.concat(kept, onColumn(id))));
        }
        return changed;
    }

    private List<Grant> rooted(List<Grant> candidates, List<Grant> links) {
        Set<Grant> reached = new HashSet<>();
        Deque<Grant> unvisited =
                new ArrayDeque<>(Lists.filter(links, grant -> grant.grantor() == owner));
        while (!unvisited.isEmpty()) {
            Grant next = unvisited.remove();
            if (reached.add(next) && next.grantable()) {
                unvisited.addAll(Lists.filter(links, grant -> grant.followsFrom(next)));
            }
        }
        return Lists.filter(candidates, reached::contains);
    }

    /// The roles that it names, which cannot be dropped while it does.
    public Stream<Long> roles() {
        Stream<Long> named =
                Lists.append(columnGrants.values(), explicitGrants()).stream()
                        .flatMap(List::stream)
                        .flatMap(grant -> Stream.of(grant.grantee(), grant.grantor()));
        return Stream.concat(Stream.of(owner), named).filter(role -> role != Role.PUBLIC);
    }
}
