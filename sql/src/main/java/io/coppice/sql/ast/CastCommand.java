package io.coppice.sql.ast;

import org.jspecify.annotations.Nullable;

/// A statement that makes, describes or drops a cast.
public sealed interface CastCommand {
    enum Context {
        IMPLICIT,
        ASSIGNMENT,
        EXPLICIT
    }

    record Types(TypeName source, TypeName target) {}

    /// @param function null for WITH INOUT
    record Create(Types types, RoutineCommand.@Nullable Target function, Context context)
            implements CastCommand {}

    record Comment(Types types, @Nullable String text) implements CastCommand {}

    record Drop(Types types, boolean ifExists, boolean cascade) implements CastCommand {}
}
