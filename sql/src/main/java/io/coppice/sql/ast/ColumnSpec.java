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
        @Nullable String collation,
        StorageSpec storage) {
    /// The words after STORAGE and COMPRESSION, or null where the clause is missing.
    public record StorageSpec(@Nullable String storage, @Nullable String compression) {
        public static final StorageSpec NONE = new StorageSpec(null, null);
    }

    public record GenerationSpec(Sourced<Expression> value, boolean virtual) {}

    /// The options are those of [Ddl.CreateSequence].
    public record IdentitySpec(boolean always, List<Option> options) {}
}
