package io.coppice.coordinator.session;

import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/// A session's prepared statements by name. The unnamed one has the empty name.
final class PreparedStatements {
    /// @param fromSql whether PREPARE made it, and not the protocol
    private record Kept(Prepared prepared, long time, boolean fromSql) {}

    private final Map<String, Kept> byName = new HashMap<>();

    void add(String name, Prepared prepared, long time, boolean fromSql) {
        if (byName.putIfAbsent(name, new Kept(prepared, time, fromSql)) != null) {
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
        return new SessionView.NamedStatement(
                name,
                prepared.statement() == null ? "" : prepared.statement().text(),
                kept.time(),
                prepared.parameterTypes(),
                prepared.columns() == null ? null : Prepared.types(prepared.columns()),
                kept.fromSql());
    }
}
