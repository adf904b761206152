package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.coordinator.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `pg_db_role_setting`: what sessions start with.
final class SessionDefaults {
    /// Zero stands for every database, or every role.
    private record Row(long database, long role, Map<String, String> settings) {}

    private SessionDefaults() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of("pg_db_role_setting", 2964, view -> rows(view.catalog()))
                .column("setdatabase oid", Row::database)
                .column("setrole oid", Row::role)
                .column("setconfig text[]", row -> assignments(row.settings()));
    }

    /// Those of a role in every database, if it has any.
    static @Nullable List<String> of(Role role) {
        return role.settings().isEmpty() ? null : assignments(role.settings());
    }

    private static Stream<Row> rows(Catalog catalog) {
        List<Row> rows = new ArrayList<>();
        catalog.all(Role.class).forEach(role -> rows.add(new Row(0, role.oid(), role.settings())));
        for (Database database : catalog.all(Database.class)) {
            database.traits()
                    .settings()
                    .forEach((role, settings) -> rows.add(new Row(database.oid(), role, settings)));
        }
        return rows.stream().filter(row -> !row.settings().isEmpty());
    }

    private static List<String> assignments(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(each -> Settings.named(each.getKey()).name() + "=" + each.getValue())
                .sorted()
                .toList();
    }
}
