package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlType;

/// A bundle of built-in code that has been made visible in a schema. Each of its functions is a [Routine] there.
/// Its operators have no entries: what uses one depends on the extension itself.
@Stored(tag = "Extension", fields = "oid database schema name version")
public record Extension(long oid, long database, long schema, String name, String version)
        implements Entry {
    /// A type of one of its functions' declarations, as this database has it.
    public SqlType resolve(SqlType declared, Catalog catalog) {
        return declared instanceof ExtensionType
                ? catalog.findType(schema, declared.internalName()).orElseThrow().sqlType()
                : declared;
    }
}
