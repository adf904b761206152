package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;

@Stored(tag = "Database", fields = "oid name")
public record Database(long oid, String name) implements Entry {
    public static final String DEFAULT_NAME = "coppice";
}
