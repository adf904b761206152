package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;

/// A bundle of built-in code that has been made visible in a schema. Each of its functions is a [Routine] there.
/// Its operators have no entries: what uses one depends on the extension itself.
@Stored(tag = "Extension", fields = "oid database schema name version")
public record Extension(long oid, long database, long schema, String name, String version)
        implements Entry {}
