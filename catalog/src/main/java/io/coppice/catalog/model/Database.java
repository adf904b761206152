package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A set of schemas. A session works in one.
///
/// @param storedTraits null in format 1, and in the one database that a cluster is founded with
@Stored(tag = "Database", fields = "oid name traits")
public record Database(long oid, String name, @Nullable Traits storedTraits) implements Entry {
    public static final String DEFAULT_NAME = "coppice";

    /// What CREATE DATABASE copies unless it is told otherwise.
    public static final String DEFAULT_TEMPLATE = "template1";

    /// What ALTER DATABASE can change.
    ///
    /// @param template whether others than its owner may copy it
    /// @param connectionLimit on each coordinator; negative for none
    /// @param settings what sessions start with, by their role; those for all are under `Role.PUBLIC`
    @Stored(fields = "template allowsConnections connectionLimit settings")
    public record Traits(
            boolean template,
            boolean allowsConnections,
            int connectionLimit,
            Map<Long, Map<String, String>> settings) {
        public static final Traits INITIAL = new Traits(false, true, -1, Map.of());
    }

    public Database(long oid, String name) {
        this(oid, name, Traits.INITIAL);
    }

    /// The databases that PostgreSQL's tools look for, each followed by what is in it.
    public static List<List<Entry>> conventional() {
        return List.of(
                empty(
                        new Database(1, DEFAULT_TEMPLATE, new Traits(true, true, -1, Map.of())),
                        16_001),
                empty(new Database(6, "postgres"), 16_006));
    }

    private static List<Entry> empty(Database database, long schema) {
        return List.of(
                database,
                new Schema(schema, database.oid, Schema.PUBLIC),
                Access.ofPublicSchema(schema));
    }

    public Traits traits() {
        return Objects.requireNonNullElse(storedTraits, Traits.INITIAL);
    }

    public Map<String, String> settingsOf(long role) {
        return traits().settings().getOrDefault(role, Map.of());
    }

    public Database with(Traits other) {
        return new Database(oid, name, other);
    }

    public Database withSettings(long role, Map<String, String> values) {
        Traits old = traits();
        Map<Long, Map<String, String>> all = new HashMap<>(old.settings());
        all.compute(role, (_, _) -> values.isEmpty() ? null : Map.copyOf(values));
        return with(
                new Traits(
                        old.template(),
                        old.allowsConnections(),
                        old.connectionLimit(),
                        Map.copyOf(all)));
    }
}
