package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `pg_policy` and `pg_policies`.
final class PolicyCatalogs {
    static final long PG_POLICY = 3256;

    private record Row(Table table, Policy policy) {}

    private PolicyCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(policies(), readable());
    }

    static Stream<Long> oids(SessionView view) {
        return each(view).map(row -> row.policy().oid());
    }

    private static Stream<Row> each(SessionView view) {
        return CatalogObjects.of(view)
                .tables()
                .flatMap(
                        table ->
                                table.rowSecurity().policies().stream()
                                        .map(policy -> new Row(table, policy)));
    }

    private static SystemRelation<?> policies() {
        return SystemRelation.of("pg_policy", PG_POLICY, PolicyCatalogs::each)
                .column("oid oid", row -> row.policy().oid())
                .column("polname name", row -> row.policy().name())
                .column("polrelid oid", row -> row.table().oid())
                .column("polcmd char", row -> codeOf(row.policy().command()))
                .column("polpermissive bool", row -> row.policy().permissive())
                .column("polroles oid[]", row -> row.policy().roles())
                .lookup("polqual text", (view, row) -> text(view, row.policy().using()))
                .lookup("polwithcheck text", (view, row) -> text(view, row.policy().check()));
    }

    private static char codeOf(Policy.Command command) {
        return switch (command) {
            case ALL -> '*';
            case SELECT -> 'r';
            case INSERT -> 'a';
            case UPDATE -> 'w';
            case DELETE -> 'd';
        };
    }

    private static SystemRelation<?> readable() {
        return SystemRelation.of("pg_policies", 12_101, PolicyCatalogs::each)
                .lookup(
                        "schemaname name",
                        (view, row) -> RelationCatalogs.schemaName(view, row.table()))
                .column("tablename name", row -> row.table().name())
                .column("policyname name", row -> row.policy().name())
                .column(
                        "permissive text",
                        row -> row.policy().permissive() ? "PERMISSIVE" : "RESTRICTIVE")
                .lookup("roles name[]", PolicyCatalogs::roleNames)
                .column("cmd text", row -> row.policy().command().name())
                .lookup("qual text", (view, row) -> text(view, row.policy().using()))
                .lookup("with_check text", (view, row) -> text(view, row.policy().check()));
    }

    private static List<String> roleNames(SessionView view, Row row) {
        return row.policy().roles().stream()
                .map(oid -> oid == Role.PUBLIC ? "public" : view.catalog().role(oid).name())
                .distinct()
                .sorted()
                .toList();
    }

    private static @Nullable String text(SessionView view, @Nullable Definition condition) {
        return condition == null ? null : new Definitions(view).text(condition, false);
    }
}
