package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column as CREATE TABLE or ADD COLUMN declares it. `serial` and its kin are still type names.
public record ColumnSpec(
        Name name,
        TypeName type,
        boolean notNull,
        @Nullable String notNullName,
        @Nullable Sourced<Expression> defaultValue,
        @Nullable IdentitySpec identity,
        @Nullable GenerationSpec generation,
        @Nullable String collation) {
    public record GenerationSpec(Sourced<Expression> value, boolean virtual) {}

    /// The options are those of [Ddl.CreateSequence].
    public record IdentitySpec(boolean always, List<Option> options) {}
}
