package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.function.builtin.Collations;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// `pg_collation`.
final class CollationCatalog {
    static final long DEFAULT = 100;
    static final long C = 950;
    private static final long FIRST_LINGUISTIC = 14_000;
    private static final Map<String, Long> BYTE_ORDER =
            Map.of("default", DEFAULT, "C", C, "POSIX", 951L, "ucs_basic", 962L, "pg_c_utf8", 811L);

    private CollationCatalog() {}

    static long oidOf(Column column) {
        return column.collation() == null
                ? TypeCatalogs.collation(column.type())
                : oidOf(column.collation());
    }

    private static long oidOf(String name) {
        Long fixed = BYTE_ORDER.get(name);
        return fixed != null ? fixed : FIRST_LINGUISTIC + Collations.names().headSet(name).size();
    }

    static SystemRelation<?> relation() {
        return SystemRelation.of(
                        "pg_collation",
                        3456,
                        _ ->
                                Stream.concat(
                                        BYTE_ORDER.keySet().stream().sorted(),
                                        Collations.names().stream()))
                .column("oid oid", name -> oidOf(name))
                .column("collname name", name -> name)
                .constant("collnamespace oid", SystemSchema.PG_CATALOG.oid())
                .constant("collowner oid", SystemCatalog.OWNER)
                .column("collprovider char", name -> BYTE_ORDER.containsKey(name) ? 'c' : 'i')
                .constant("collisdeterministic bool", true)
                .constant("collencoding int4", -1)
                .column(
                        "collcollate text, collctype text",
                        name -> Optional.of("C").filter(_ -> BYTE_ORDER.containsKey(name)))
                .column(
                        "colllocale text",
                        name ->
                                Optional.of(name)
                                        .filter(Collations::isKnown)
                                        .map(Collations::languageTag))
                .nulls("collicurules text, collversion text");
    }
}
