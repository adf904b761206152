package io.coppice.coordinator.ddl.object;

import java.util.List;
import java.util.Optional;

/// An extension that the server has the code of. No other can be added.
///
/// @param version PostgreSQL's, whose functions it has
/// @param fixedOid if every database has it from the start; otherwise zero
public record AvailableExtension(String name, String version, long fixedOid, String comment) {
    /// Owns the schema of its name, which is how `pg_dump` knows to leave that out.
    public static final AvailableExtension OWN =
            new AvailableExtension("coppice", "1.0", 13_950, "distributed tables");

    public static final AvailableExtension PLPGSQL =
            new AvailableExtension("plpgsql", "1.0", 13_952, "PL/pgSQL procedural language");

    public static final List<AvailableExtension> ALL =
            List.of(
                    optional("btree_gin", "1.3", "support for indexing common datatypes in GIN"),
                    optional("btree_gist", "1.8", "support for indexing common datatypes in GiST"),
                    optional("citext", "1.8", "data type for case-insensitive character strings"),
                    OWN,
                    optional("hstore", "1.8", "data type for storing sets of (key, value) pairs"),
                    new AvailableExtension(
                            "pg_stat_statements",
                            "1.0",
                            13_951,
                            "track planning and execution statistics of all SQL statements executed"),
                    optional(
                            "pg_trgm",
                            "1.6",
                            "text similarity measurement and index searching based on trigrams"),
                    optional("pgcrypto", "1.4", "cryptographic functions"),
                    PLPGSQL,
                    optional("unaccent", "1.1", "text search dictionary that removes accents"),
                    optional(
                            "uuid-ossp", "1.1", "generate universally unique identifiers (UUIDs)"));

    private static AvailableExtension optional(String name, String version, String comment) {
        return new AvailableExtension(name, version, 0, comment);
    }

    public static Optional<AvailableExtension> find(String name) {
        return ALL.stream().filter(each -> each.name.equals(name)).findFirst();
    }

    public boolean isBuiltIn() {
        return fixedOid != 0;
    }
}
