package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that makes, renames or drops a trigger.
public sealed interface TriggerCommand {
    String name();

    QualifiedName table();

    enum Event {
        INSERT,
        DELETE,
        UPDATE
    }

    /// @param columns those of UPDATE OF
    record Create(
            String name,
            QualifiedName table,
            boolean orReplace,
            boolean before,
            List<Event> events,
            List<Name> columns,
            boolean forEachRow,
            @Nullable Expression condition,
            QualifiedName function,
            List<String> arguments)
            implements TriggerCommand {}

    record Rename(String name, QualifiedName table, String newName) implements TriggerCommand {}

    record Drop(String name, QualifiedName table, boolean ifExists) implements TriggerCommand {}
}
