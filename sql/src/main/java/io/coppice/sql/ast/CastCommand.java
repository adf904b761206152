package io.coppice.sql.ast;

import io.coppice.engine.function.CastContext;
import org.jspecify.annotations.Nullable;

/// A statement that makes, describes or drops a cast.
public sealed interface CastCommand {
    record Types(TypeName source, TypeName target) {}

    /// @param function null for WITH INOUT
    record Create(Types types, RoutineCommand.@Nullable Target function, CastContext context)
            implements CastCommand {}

    record Comment(Types types, @Nullable String text) implements CastCommand {}

    record Drop(Types types, boolean ifExists, boolean cascade) implements CastCommand {}
}
