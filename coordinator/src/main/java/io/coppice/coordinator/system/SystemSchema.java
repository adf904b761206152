package io.coppice.coordinator.system;

import java.util.Locale;

/// The schemas that every database has without storing them.
enum SystemSchema {
    PG_CATALOG(11),
    INFORMATION_SCHEMA(13_000),
    COPPICE(14_000);

    private final long oid;

    SystemSchema(long oid) {
        this.oid = oid;
    }

    long oid() {
        return oid;
    }

    String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
