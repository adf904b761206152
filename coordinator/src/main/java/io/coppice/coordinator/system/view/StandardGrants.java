package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Securable;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.access.RolePrivileges;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The relations of `information_schema` that list grants.
final class StandardGrants {
    /// @param column null for a grant on the whole table
    private record Row(CatalogObjects.Listed table, @Nullable String column, Access.Grant grant) {}

    private StandardGrants() {}

    static SystemRelation<?> onTables(String name, int number) {
        return withPrivilege(subjects(name, number, StandardGrants::ofTable))
                .column(
                        "with_hierarchy varchar",
                        row ->
                                InformationSchema.yesOrNo(
                                        row.grant().privilege() == Privilege.SELECT));
    }

    static SystemRelation<?> onColumns(String name, int number) {
        return withPrivilege(
                subjects(name, number, StandardGrants::ofColumns)
                        .column("column_name name", Row::column));
    }

    private static SystemRelation<Row> subjects(
            String name,
            int number,
            BiFunction<CatalogObjects.Listed, Access, Stream<Row>> grants) {
        long oid = SystemSchema.INFORMATION_SCHEMA.oid() + number;
        return new SystemRelation<Row>(
                        SystemSchema.INFORMATION_SCHEMA, name, oid, view -> rows(view, grants))
                .lookup("grantor name", (view, row) -> roleName(view, row.grant().grantor()))
                .lookup("grantee name", (view, row) -> roleName(view, row.grant().grantee()))
                .lookup("table_catalog name", InformationSchema::database)
                .column("table_schema name", row -> row.table().namespace().name())
                .column("table_name name", row -> row.table().name());
    }

    private static SystemRelation<Row> withPrivilege(SystemRelation<Row> relation) {
        return relation.column("privilege_type varchar", row -> row.grant().privilege().name())
                .lookup("is_grantable varchar", StandardGrants::isGrantable);
    }

    private static String roleName(SessionView view, long role) {
        return role == Role.PUBLIC ? "PUBLIC" : AccessText.of(view).roleName(role);
    }

    private static String isGrantable(SessionView view, Row row) {
        long owner = AccessText.of(view).owner(row.table().oid());
        return InformationSchema.yesOrNo(row.grant().grantable() || row.grant().grantee() == owner);
    }

    private static Stream<Row> rows(
            SessionView view, BiFunction<CatalogObjects.Listed, Access, Stream<Row>> grants) {
        RolePrivileges rights = view.rights();
        return CatalogObjects.of(view)
                .userRelations()
                .filter(table -> "rpv".indexOf(table.kind()) >= 0)
                .flatMap(table -> grants.apply(table, view.catalog().access(table.oid())))
                .filter(row -> isVisible(row.grant(), rights));
    }

    private static Stream<Row> ofTable(CatalogObjects.Listed table, Access access) {
        return access.grantsAs(Securable.TABLE).stream().map(grant -> new Row(table, null, grant));
    }

    private static Stream<Row> ofColumns(CatalogObjects.Listed table, Access access) {
        List<Access.Grant> whole =
                Lists.filter(
                        access.grantsAs(Securable.TABLE),
                        grant -> Privilege.OF_COLUMNS.contains(grant.privilege()));
        List<Row> rows = new ArrayList<>();
        for (Column column : table.columns()) {
            Set<Access.Grant> grants =
                    new LinkedHashSet<>(Lists.concat(whole, access.onColumn(column.id())));
            grants.forEach(grant -> rows.add(new Row(table, column.name(), grant)));
        }
        return rows.stream();
    }

    private static boolean isVisible(Access.Grant grant, RolePrivileges rights) {
        return grant.privilege() != Privilege.MAINTAIN
                && (grant.grantee() == Role.PUBLIC
                        || rights.inherits(grant.grantee())
                        || rights.inherits(grant.grantor()));
    }
}
