package io.coppice.catalog.model;

public record Database(long oid, String name) implements Entry {
    public static final String DEFAULT_NAME = "coppice";
}
