package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement about extensions.
public sealed interface ExtensionCommand {
    record Create(
            String name, boolean ifNotExists, @Nullable String schema, @Nullable String version)
            implements ExtensionCommand {}

    record Update(String name, @Nullable String version) implements ExtensionCommand {}

    record SetSchema(String name, String schema) implements ExtensionCommand {}

    record Comment(String name, @Nullable String text) implements ExtensionCommand {}

    record Drop(List<String> names, boolean ifExists, boolean cascade)
            implements ExtensionCommand {}
}
