package io.coppice.coordinator.system.view;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;

/// `pg_matviews`.
final class MaterializedViews {
    private MaterializedViews() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of(
                        "pg_matviews",
                        12_009,
                        view -> CatalogObjects.of(view).tables().filter(Table::isMaterializedView))
                .lookup("schemaname name", RelationCatalogs::schemaName)
                .column("matviewname name", Table::name)
                .lookup(
                        "matviewowner name",
                        (view, owned) -> AccessText.of(view).ownerName(owned.oid()))
                .nulls("tablespace name")
                .column("hasindexes bool", table -> !table.indexes().isEmpty())
                .column(
                        "ispopulated bool",
                        table -> requireNonNull(table.materialization()).populated())
                .lookup(
                        "definition text",
                        (view, table) ->
                                new Definitions(view)
                                        .query(
                                                requireNonNull(table.materialization()).query(),
                                                false));
    }
}
