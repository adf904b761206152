package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;

/// A schema of users' objects. The system schemas are not stored.
@Stored(tag = "Schema", fields = "oid database name")
public record Schema(long oid, long database, String name) implements Entry {
    public static final String PUBLIC = "public";
    public static final String TEMPORARY_PREFIX = "pg_temp_";

    /// Whether it belongs to one session, and ends with it.
    public boolean isTemporary() {
        return name.startsWith(TEMPORARY_PREFIX);
    }
}
