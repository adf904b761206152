package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Index;
import io.coppice.coordinator.ddl.table.OperatorClasses;
import io.coppice.coordinator.ddl.table.OperatorClasses.OperatorClass;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import java.util.List;

/// `pg_opclass`, which tools join to the keys of an index.
final class OperatorClassCatalog {
    private static final int FIRST_OID = 10_000;
    private static final long BTREE = 403;
    private static final List<OperatorClass> ALL = OperatorClasses.all();
    private static final List<String> NAMES = Lists.map(ALL, OperatorClass::name);

    private OperatorClassCatalog() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of("pg_opclass", 2616, _ -> ALL.stream())
                .column("oid oid", each -> oidOf(each.name()))
                .constant("opcmethod oid", BTREE)
                .column("opcname name", OperatorClass::name)
                .constant("opcnamespace oid", SystemSchema.PG_CATALOG.oid())
                .constant("opcowner oid", SystemCatalog.OWNER)
                .constant("opcfamily oid", 0)
                .column("opcintype oid", each -> each.type().oid())
                .column("opcdefault bool", OperatorClass::isDefault)
                .constant("opckeytype oid", 0);
    }

    /// Zero unless the index is a B-tree.
    static int oidOf(Index index, Index.Key key) {
        return index.kind() == Index.Kind.BTREE ? oidOf(OperatorClasses.nameOf(key)) : 0;
    }

    private static int oidOf(String name) {
        return NAMES.contains(name) ? FIRST_OID + NAMES.indexOf(name) : 0;
    }
}
