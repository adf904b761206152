package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A constraint as declared; its name is null when none was given.
public sealed interface ConstraintSpec {
    @Nullable String name();

    /// PRIMARY KEY or UNIQUE.
    record Key(
            @Nullable String name,
            boolean primary,
            List<Name> columns,
            boolean nullsNotDistinct,
            List<Name> include,
            List<Option> options,
            Deferral deferral)
            implements ConstraintSpec {}

    /// @param operators one for each of its keys
    record Exclude(
            @Nullable String name,
            String method,
            List<Ddl.IndexElement> keys,
            List<String> operators,
            List<Name> include,
            List<Option> options,
            @Nullable Sourced<Expression> where,
            Deferral deferral)
            implements ConstraintSpec {}

    record NotNull(@Nullable String name, Name column) implements ConstraintSpec {}

    record Check(@Nullable String name, Sourced<Expression> condition) implements ConstraintSpec {}

    /// No `referencedColumns` means the referenced table's primary key.
    record References(
            @Nullable String name,
            List<Name> columns,
            QualifiedName table,
            List<Name> referencedColumns,
            boolean matchFull,
            Action onDelete,
            Action onUpdate,
            List<Name> resetOnDelete,
            Deferral deferral)
            implements ConstraintSpec {}

    enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT
    }

    enum Deferral {
        NOT_DEFERRABLE,
        INITIALLY_IMMEDIATE,
        INITIALLY_DEFERRED
    }
}
