package io.coppice.coordinator.system.view;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.OperatorClass;
import io.coppice.coordinator.ddl.storage.OperatorClasses;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.SystemSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// `pg_opclass`, which tools join to the keys of an index.
final class OperatorClassCatalog {
    static final long PG_OPCLASS = 2616;

    private static final int FIRST_OID = 10_000;
    private static final List<OperatorClass> ALL = List.copyOf(OperatorClasses.ALL.keySet());

    private OperatorClassCatalog() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of(
                        "pg_opclass",
                        PG_OPCLASS,
                        view ->
                                ALL.stream()
                                        .filter(
                                                each ->
                                                        each.extension() == null
                                                                || extensionOf(view, each)
                                                                        .isPresent()))
                .column("oid oid", OperatorClassCatalog::oidOf)
                .column("opcmethod oid", each -> RelationCatalogs.oidOf(each.method()))
                .column("opcname name", OperatorClass::name)
                .lookup(
                        "opcnamespace oid",
                        (view, each) ->
                                extensionOf(view, each)
                                        .map(Extension::schema)
                                        .orElse(SystemSchema.PG_CATALOG.oid()))
                .constant("opcowner oid", SystemCatalog.OWNER)
                .constant("opcfamily oid", 0)
                .column(
                        "opcintype oid",
                        each -> requireNonNull(OperatorClasses.ALL.get(each)).oid())
                .column("opcdefault bool", OperatorClass::isDefault)
                .constant("opckeytype oid", 0);
    }

    /// The oid of each class that an installed extension has brought, with that of the extension.
    static Map<Long, Long> owners(Catalog catalog, long database) {
        Map<Long, Long> owners = new TreeMap<>();
        ALL.forEach(
                each ->
                        extensionOf(catalog, database, each)
                                .ifPresent(
                                        extension ->
                                                owners.put((long) oidOf(each), extension.oid())));
        return owners;
    }

    static Optional<Extension> extensionOf(SessionView view, OperatorClass found) {
        return extensionOf(view.catalog(), view.planning().database(), found);
    }

    private static Optional<Extension> extensionOf(
            Catalog catalog, long database, OperatorClass found) {
        return Optional.ofNullable(found.extension())
                .flatMap(name -> catalog.findExtension(database, name));
    }

    static Optional<OperatorClass> find(long oid) {
        return ALL.stream().filter(each -> oidOf(each) == oid).findFirst();
    }

    /// Zero unless the method is one of PostgreSQL's.
    static int oidOf(Index index, Index.Key key) {
        return OperatorClass.of(index.kind(), key).map(OperatorClassCatalog::oidOf).orElse(0);
    }

    private static int oidOf(OperatorClass found) {
        return ALL.contains(found) ? FIRST_OID + ALL.indexOf(found) : 0;
    }
}
