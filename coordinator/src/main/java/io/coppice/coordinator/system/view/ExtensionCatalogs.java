package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Extension;
import io.coppice.coordinator.ddl.object.AvailableExtension;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.SystemSchema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The relations of `pg_catalog` that list extensions.
final class ExtensionCatalogs {
    static final long PG_EXTENSION = 3079;

    private ExtensionCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(extensions(), available(), versions());
    }

    /// Those of this database, with the built-in ones.
    static Stream<Extension> installed(SessionView view) {
        return AvailableExtension.ALL.stream().flatMap(each -> installed(view, each).stream());
    }

    private static Optional<Extension> installed(SessionView view, AvailableExtension each) {
        long database = view.planning().database();
        return each.isBuiltIn()
                ? Optional.of(
                        new Extension(
                                each.fixedOid(),
                                database,
                                SystemSchema.PG_CATALOG.oid(),
                                each.name(),
                                each.version()))
                : view.catalog().findExtension(database, each.name());
    }

    private static SystemRelation<?> extensions() {
        return SystemRelation.of("pg_extension", PG_EXTENSION, view -> installed(view))
                .column("oid oid", Extension::oid)
                .column("extname name", Extension::name)
                .lookup("extowner oid", (view, each) -> AccessText.of(view).owner(each.oid()))
                .column("extnamespace oid", Extension::schema)
                .column(
                        "extrelocatable bool",
                        each -> each.schema() != SystemSchema.PG_CATALOG.oid())
                .column("extversion text", Extension::version)
                .nulls("extconfig oid[], extcondition text[]");
    }

    private static SystemRelation<?> available() {
        return SystemRelation.of(
                        "pg_available_extensions", 12_100, _ -> AvailableExtension.ALL.stream())
                .column("name name", AvailableExtension::name)
                .column("default_version text", AvailableExtension::version)
                .lookup(
                        "installed_version text",
                        (view, each) -> installed(view, each).map(Extension::version))
                .column("comment text", AvailableExtension::comment);
    }

    private static SystemRelation<?> versions() {
        return SystemRelation.of(
                        "pg_available_extension_versions",
                        12_190,
                        _ -> AvailableExtension.ALL.stream())
                .column("name name", AvailableExtension::name)
                .column("version text", AvailableExtension::version)
                .lookup("installed bool", (view, each) -> installed(view, each).isPresent())
                .constant("superuser bool, trusted bool", true)
                .column("relocatable bool", each -> !each.isBuiltIn())
                .column("schema name", each -> each.isBuiltIn() ? "pg_catalog" : null)
                .nulls("requires name[]")
                .column("comment text", AvailableExtension::comment);
    }
}
