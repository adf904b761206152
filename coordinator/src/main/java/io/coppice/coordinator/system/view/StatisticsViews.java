package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.system.describe.CatalogObjects;
import java.util.List;

/// PostgreSQL's views of statistics, with the columns that Coppice can fill.
final class StatisticsViews {
    private StatisticsViews() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                tables("pg_stat_user_tables", 12_033),
                tables("pg_stat_all_tables", 12_034),
                databases());
    }

    private static SystemRelation<?> tables(String name, long oid) {
        return SystemRelation.of(name, oid, view -> CatalogObjects.of(view).tables())
                .column("relid oid", Table::oid)
                .lookup("schemaname name", RelationCatalogs::schemaName)
                .column("relname name", Table::name)
                .lookup(
                        "n_live_tup int8",
                        (view, table) -> view.cluster().statistics().of(table).rows());
    }

    private static SystemRelation<?> databases() {
        return SystemRelation.of(
                        "pg_stat_database",
                        12_035,
                        view -> view.catalog().all(Database.class).stream())
                .column("datid oid", Database::oid)
                .column("datname name", Database::name)
                .lookup(
                        "numbackends int4",
                        (view, database) ->
                                view.activities().stream()
                                        .filter(session -> session.databaseOid() == database.oid())
                                        .count());
    }
}
