package io.coppice.sql.ast;

import org.jspecify.annotations.Nullable;

/// The change that an ALTER DOMAIN makes.

public sealed interface DomainAction {
    /// A null value drops the default.
    record Default(@Nullable Expression value) implements DomainAction {}

    /// A constraint without a condition is NOT NULL.
    record Add(@Nullable String name, @Nullable Expression condition, boolean notValid)
            implements DomainAction {}

    record DropNotNull() implements DomainAction {}

    record Drop(String name, boolean ifExists) implements DomainAction {}

    record Rename(String name, String newName) implements DomainAction {}

    record Validate(String name) implements DomainAction {}
}
