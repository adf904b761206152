package io.coppice.coordinator.system.view;

import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.types.TextSearchConfig;
import java.util.List;
import java.util.stream.Stream;

/// The configurations of text search, all of which are built in.
final class TextSearchCatalogs {
    private static final long DEFAULT_PARSER = 3722;

    private TextSearchCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                SystemRelation.of("pg_ts_config", 3602, _ -> Stream.of(TextSearchConfig.values()))
                        .column("oid oid", TextSearchConfig::oid)
                        .column("cfgname name", TextSearchConfig::sqlName)
                        .constant("cfgnamespace oid", SystemSchema.PG_CATALOG.oid())
                        .constant("cfgowner oid", SystemCatalog.OWNER)
                        .constant("cfgparser oid", DEFAULT_PARSER));
    }
}
