package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Who owns an object, and who may do what with it. It is an entry of its own, so that GRANT neither
/// waits for a table's readers nor tells its shards. An object without one is the bootstrap role's.
///
/// @param grants null until the first GRANT or REVOKE, which means `Securable.initialGrants`
@Stored(tag = "Access", fields = "subject owner grants")
public record Access(long subject, long owner, @Nullable List<Grant> grants) implements Entry {
    /// Below the oids that comments take.
    private static final long FIRST_OID = -(1L << 40);

    /// @param grantable whether the grantee may pass it on
    @Stored(fields = "grantee grantor privilege grantable")
    public record Grant(long grantee, long grantor, Privilege privilege, boolean grantable) {}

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

    /// The roles that it names, which cannot be dropped while it does.
    public Stream<Long> roles() {
        return Stream.concat(
                        Stream.of(owner),
                        explicitGrants().stream()
                                .flatMap(grant -> Stream.of(grant.grantee(), grant.grantor())))
                .filter(role -> role != Role.PUBLIC);
    }
}
