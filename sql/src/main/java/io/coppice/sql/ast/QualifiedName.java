package io.coppice.sql.ast;

import org.jspecify.annotations.Nullable;

/// The name of something that lives in a schema.
public record QualifiedName(
        @Nullable String database, @Nullable String schema, String name, int position) {
    public static QualifiedName of(String name, int position) {
        return new QualifiedName(null, null, name, position);
    }

    /// The name as messages quote it.
    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
