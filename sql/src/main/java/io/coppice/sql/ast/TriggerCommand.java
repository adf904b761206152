package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that makes, renames, describes or drops a trigger.
public sealed interface TriggerCommand {
    String name();

    QualifiedName table();

    enum Event {
        INSERT,
        DELETE,
        UPDATE,
        TRUNCATE
    }

    enum Timing {
        BEFORE,
        AFTER,
        INSTEAD_OF
    }

    /// @param columns those of UPDATE OF
    /// @param deferral null unless it is a constraint trigger
    /// @param referenced the table of its FROM
    record Create(
            String name,
            QualifiedName table,
            boolean orReplace,
            Timing timing,
            List<Event> events,
            List<Name> columns,
            boolean forEachRow,
            @Nullable Expression condition,
            QualifiedName function,
            List<String> arguments,
            @Nullable String oldTable,
            @Nullable String newTable,
            ConstraintSpec.@Nullable Deferral deferral,
            @Nullable QualifiedName referenced)
            implements TriggerCommand {}

    record Rename(String name, QualifiedName table, String newName) implements TriggerCommand {}

    record Comment(String name, QualifiedName table, @Nullable String text)
            implements TriggerCommand {}

    record Drop(String name, QualifiedName table, boolean ifExists) implements TriggerCommand {}
}
