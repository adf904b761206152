package io.coppice.coordinator.system.describe;

import java.util.Locale;

/// The schemas that every database has without storing them.
public enum SystemSchema {
    PG_CATALOG(11),
    INFORMATION_SCHEMA(13_000),
    COPPICE(14_000);

    private final long oid;

    SystemSchema(long oid) {
        this.oid = oid;
    }

    public long oid() {
        return oid;
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static SystemSchema named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }
}
