package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement about a row security policy.
public sealed interface PolicyCommand {
    String name();

    QualifiedName table();

    enum Applies {
        ALL,
        SELECT,
        INSERT,
        UPDATE,
        DELETE
    }

    /// TO, USING and WITH CHECK, each of which may be left out.
    record Clauses(List<RoleName> roles, @Nullable Expression using, @Nullable Expression check) {}

    record Create(
            String name, QualifiedName table, boolean permissive, Applies applies, Clauses clauses)
            implements PolicyCommand {}

    record Alter(String name, QualifiedName table, Clauses clauses) implements PolicyCommand {}

    record Rename(String name, QualifiedName table, String newName) implements PolicyCommand {}

    record Comment(String name, QualifiedName table, @Nullable String text)
            implements PolicyCommand {}

    record Drop(String name, QualifiedName table, boolean ifExists) implements PolicyCommand {}
}
