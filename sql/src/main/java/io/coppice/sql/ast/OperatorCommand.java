package io.coppice.sql.ast;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A statement that makes, changes or drops operators.
public sealed interface OperatorCommand {
    /// @param left null for a prefix operator
    record Target(QualifiedName name, @Nullable TypeName left, @Nullable TypeName right) {}

    /// @param hints the names of the attributes that only tell a planner what it may assume
    record Create(Target target, @Nullable QualifiedName function, Set<String> hints)
            implements OperatorCommand {}

    record SetSchema(Target target, String schema) implements OperatorCommand {}

    record SetOwner(Target target, RoleName owner) implements OperatorCommand {}

    record Comment(Target target, @Nullable String text) implements OperatorCommand {}

    record Drop(List<Target> targets, boolean ifExists, boolean cascade)
            implements OperatorCommand {}
}
