package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// `pg_shdepend`: the objects of all databases that name a role as their owner, in a grant or in a policy.
final class RoleDependencies {
    private static final long PG_AUTHID = 1260;

    /// @param database zero for a database itself
    /// @param kind `deptype`
    private record Row(long database, Dependencies.Address object, long role, char kind) {}

    private final Catalog catalog;
    private final List<Row> rows = new ArrayList<>();

    private RoleDependencies(Catalog catalog) {
        this.catalog = catalog;
    }

    static SystemRelation<?> relation() {
        return SystemRelation.of(
                        "pg_shdepend", 1214, view -> new RoleDependencies(view.catalog()).all())
                .column("dbid oid", Row::database)
                .column("classid oid", row -> row.object().catalog())
                .column("objid oid", row -> row.object().oid())
                .column("objsubid int4", row -> row.object().column())
                .constant("refclassid oid", PG_AUTHID)
                .column("refobjid oid", Row::role)
                .column("deptype char", Row::kind);
    }

    /// Built-in roles cannot be dropped, so nothing is listed for them.
    private Stream<Row> all() {
        for (Database database : catalog.all(Database.class)) {
            add(0, database);
            for (Schema schema : catalog.schemas(database.oid())) {
                add(database.oid(), schema);
                catalog.entriesIn(schema.oid()).forEach(entry -> add(database.oid(), entry));
            }
        }
        return rows.stream()
                .filter(row -> row.role() != Role.PUBLIC && row.role() >= Entry.FIRST_USER_OID)
                .distinct();
    }

    private void add(long database, Entry entry) {
        Access access = catalog.access(entry.oid());
        ObjectAddress self = ObjectAddress.of(entry.oid());
        add(database, self, access.owner(), 'o');
        addGrants(database, self, access.explicitGrants(), access.owner());
        access.columnGrants()
                .forEach(
                        (id, grants) ->
                                addGrants(
                                        database,
                                        ObjectAddress.column(entry.oid(), id),
                                        grants,
                                        access.owner()));
        if (entry instanceof Table table) {
            for (Policy policy : table.rowSecurity().policies()) {
                ObjectAddress address = ObjectAddress.policy(table.oid(), policy.oid());
                policy.roles().forEach(role -> add(database, address, role, 'r'));
            }
        }
    }

    private void addGrants(
            long database, ObjectAddress object, List<Access.Grant> grants, long owner) {
        grants.stream()
                .flatMap(grant -> Stream.of(grant.grantee(), grant.grantor()))
                .filter(role -> role != owner)
                .forEach(role -> add(database, object, role, 'a'));
    }

    private void add(long database, ObjectAddress object, long role, char kind) {
        rows.add(new Row(database, Dependencies.addressOf(catalog, object), role, kind));
    }
}
