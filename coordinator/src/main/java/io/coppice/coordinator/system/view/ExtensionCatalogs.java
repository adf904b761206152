package io.coppice.coordinator.system.view;

import io.coppice.coordinator.ddl.object.Extensions;
import io.coppice.coordinator.system.describe.SystemSchema;
import java.util.List;

/// The relations of `pg_catalog` that list extensions.
final class ExtensionCatalogs {
    static final long PG_EXTENSION = 3079;

    private static final long FIRST_OID = 13_950;

    private ExtensionCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(installed(), available());
    }

    static long oidOf(String extension) {
        return FIRST_OID + Extensions.BUILT_IN.indexOf(extension);
    }

    private static SystemRelation<?> installed() {
        return SystemRelation.of("pg_extension", PG_EXTENSION, _ -> Extensions.BUILT_IN.stream())
                .column("oid oid", ExtensionCatalogs::oidOf)
                .column("extname name", name -> name)
                .constant("extowner oid", SystemCatalog.OWNER)
                .constant("extnamespace oid", SystemSchema.PG_CATALOG.oid())
                .constant("extrelocatable bool", false)
                .constant("extversion text", Extensions.VERSION)
                .nulls("extconfig oid[], extcondition text[]");
    }

    private static SystemRelation<?> available() {
        return SystemRelation.of(
                        "pg_available_extensions", 12_100, _ -> Extensions.BUILT_IN.stream())
                .column("name name", name -> name)
                .constant("default_version text, installed_version text", Extensions.VERSION)
                .nulls("comment text");
    }
}
