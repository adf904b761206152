package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A user or a group of users. Roles belong to the cluster, not to a database.
///
/// @param connectionLimit on each coordinator; negative for none
/// @param verifier a SCRAM-SHA-256 verifier in PostgreSQL's text form; the password is never stored
/// @param validUntil when the password expires, as a `timestamptz`
/// @param settings what its sessions start with
/// @param defaultGrants what the objects that it creates start with
@Stored(
        tag = "Role",
        fields =
                "oid name attributes connectionLimit verifier validUntil memberOf settings"
                        + " defaultGrants")
public record Role(
        long oid,
        String name,
        Set<Attribute> attributes,
        int connectionLimit,
        @Nullable String verifier,
        @Nullable Long validUntil,
        List<Membership> memberOf,
        Map<String, String> settings,
        List<DefaultGrant> defaultGrants)
        implements Entry {
    /// Stands for every role, as a grantee.
    public static final long PUBLIC = 0;

    /// The superuser that a new cluster has. It cannot be dropped.
    public static final long BOOTSTRAP = 10;

    public static final String BOOTSTRAP_NAME = "coppice";

    // PostgreSQL's predefined roles, under its oids.
    public static final long MONITOR = 3373;
    public static final long READ_ALL_STATS = 3375;
    public static final long SIGNAL_BACKEND = 4200;
    public static final long DATABASE_OWNER = 6171;
    public static final long READ_ALL_DATA = 6181;
    public static final long WRITE_ALL_DATA = 6182;

    public enum Attribute {
        SUPERUSER,
        INHERIT,
        CREATEROLE,
        CREATEDB,
        LOGIN,
        REPLICATION,
        BYPASSRLS
    }

    /// @param admin whether the member may grant the role to others
    /// @param inherit whether it has the role's privileges without SET ROLE
    /// @param set whether it may SET ROLE to it
    /// @param grantor the administrator on whose option it rests; a superuser grants as [#BOOTSTRAP]
    @Stored(fields = "role admin inherit set grantor")
    public record Membership(long role, boolean admin, boolean inherit, boolean set, long grantor) {
        /// Format 1 did not record the grantor.
        public static final long UNKNOWN_GRANTOR = 0;

        public long shownGrantor() {
            return grantor == UNKNOWN_GRANTOR ? BOOTSTRAP : grantor;
        }
    }

    /// @param container the schema, or the whole database, whose new objects get it
    @Stored(fields = "container kind grant")
    public record DefaultGrant(long container, Securable kind, Access.Grant grant) {}

    /// One that cannot log in, and is a member of nothing.
    public static Role named(long oid, String name) {
        return new Role(
                oid,
                name,
                Set.of(Attribute.INHERIT),
                -1,
                null,
                null,
                List.of(),
                Map.of(),
                List.of());
    }

    /// The roles of a new cluster.
    public static List<Role> predefined() {
        Membership readsAllStats = new Membership(READ_ALL_STATS, false, true, true, BOOTSTRAP);
        return List.of(
                named(BOOTSTRAP, BOOTSTRAP_NAME).withAttributes(Set.of(Attribute.values()), -1),
                named(MONITOR, "pg_monitor").withMemberOf(List.of(readsAllStats)),
                named(READ_ALL_STATS, "pg_read_all_stats"),
                named(SIGNAL_BACKEND, "pg_signal_backend"),
                named(DATABASE_OWNER, "pg_database_owner"),
                named(READ_ALL_DATA, "pg_read_all_data"),
                named(WRITE_ALL_DATA, "pg_write_all_data"));
    }

    public boolean has(Attribute attribute) {
        return attributes.contains(attribute);
    }

    public boolean hasAdminOption(long role) {
        return Lists.any(memberOf, membership -> membership.role() == role && membership.admin());
    }

    public Role withName(String other) {
        return new Role(
                oid,
                other,
                attributes,
                connectionLimit,
                verifier,
                validUntil,
                memberOf,
                settings,
                defaultGrants);
    }

    public Role withAttributes(Set<Attribute> others, int limit) {
        return new Role(
                oid,
                name,
                Set.copyOf(others),
                limit,
                verifier,
                validUntil,
                memberOf,
                settings,
                defaultGrants);
    }

    public Role withPassword(@Nullable String otherVerifier, @Nullable Long expiry) {
        return new Role(
                oid,
                name,
                attributes,
                connectionLimit,
                otherVerifier,
                expiry,
                memberOf,
                settings,
                defaultGrants);
    }

    public Role withMemberOf(List<Membership> others) {
        return new Role(
                oid,
                name,
                attributes,
                connectionLimit,
                verifier,
                validUntil,
                List.copyOf(others),
                settings,
                defaultGrants);
    }

    public Role withSettings(Map<String, String> others) {
        return new Role(
                oid,
                name,
                attributes,
                connectionLimit,
                verifier,
                validUntil,
                memberOf,
                Map.copyOf(others),
                defaultGrants);
    }

    public Role withDefaultGrants(List<DefaultGrant> others) {
        return new Role(
                oid,
                name,
                attributes,
                connectionLimit,
                verifier,
                validUntil,
                memberOf,
                settings,
                List.copyOf(others));
    }

    /// Leaves the verifier out of logs.
    @Override
    public String toString() {
        return "role " + name;
    }
}
