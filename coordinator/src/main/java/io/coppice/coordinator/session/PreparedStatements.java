package io.coppice.coordinator.session;

import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A session's prepared statements by name. The unnamed one has the empty name.
final class PreparedStatements {
    /// @param command the PREPARE that made it, or null if the protocol did
    private record Kept(Prepared prepared, long time, @Nullable String command) {}

    private final Map<String, Kept> byName = new HashMap<>();

    void add(String name, Prepared prepared, long time, @Nullable String command) {
        if (byName.putIfAbsent(name, new Kept(prepared, time, command)) != null) {
            throw SqlError.of(
                    SqlState.DUPLICATE_PREPARED_STATEMENT,
                    "prepared statement \"%s\" already exists",
                    name);
        }
    }

    Prepared get(String name) {
        Kept kept = byName.get(name);
        if (kept == null) {
            throw SqlError.of(
                    SqlState.INVALID_SQL_STATEMENT_NAME,
                    name.isEmpty()
                            ? "unnamed prepared statement does not exist%s"
                            : "prepared statement \"%s\" does not exist",
                    name);
        }
        return kept.prepared();
    }

    void close(String name) {
        byName.remove(name);
    }

    /// Unlike [#close], it fails for a name that is not there.
    void deallocate(String name) {
        get(name);
        close(name);
    }

    void closeAll() {
        byName.clear();
    }

    Stream<SessionView.NamedStatement> named() {
        return byName.entrySet().stream()
                .filter(entry -> !entry.getKey().isEmpty())
                .map(entry -> describe(entry.getKey(), entry.getValue()));
    }

    private static SessionView.NamedStatement describe(String name, Kept kept) {
        Prepared prepared = kept.prepared();
        String own = prepared.statement() == null ? "" : prepared.statement().text();
        return new SessionView.NamedStatement(
                name,
                kept.command() != null ? kept.command() : own,
                kept.time(),
                prepared.parameterTypes(),
                prepared.columns() == null ? null : Prepared.types(prepared.columns()),
                kept.command() != null);
    }
}
