package io.coppice.coordinator.session;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/// A session's prepared statements by name. The unnamed one has the empty name.
final class PreparedStatements {
    private final Map<String, Prepared> byName = new HashMap<>();

    void add(String name, Prepared prepared) {
        if (byName.putIfAbsent(name, prepared) != null) {
            throw SqlError.of(
                    SqlState.DUPLICATE_PREPARED_STATEMENT,
                    "prepared statement \"%s\" already exists",
                    name);
        }
    }

    Prepared get(String name) {
        Prepared prepared = byName.get(name);
        if (prepared == null) {
            throw SqlError.of(
                    SqlState.INVALID_SQL_STATEMENT_NAME,
                    name.isEmpty()
                            ? "unnamed prepared statement does not exist%s"
                            : "prepared statement \"%s\" does not exist",
                    name);
        }
        return prepared;
    }

    void close(String name) {
        byName.remove(name);
    }

    /// Unlike [#close], it fails for a name that is not there.
    void deallocate(String name) {
        byName.remove(name, get(name));
    }

    void closeAll() {
        byName.clear();
    }

    Stream<Map.Entry<String, Prepared>> named() {
        return byName.entrySet().stream().filter(entry -> !entry.getKey().isEmpty());
    }
}
