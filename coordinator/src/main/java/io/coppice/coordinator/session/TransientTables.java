package io.coppice.coordinator.session;

import io.coppice.coordinator.system.view.SystemCatalog;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.bind.SystemRelations;
import java.util.List;
import java.util.function.Consumer;

/// Rows that statements can name without their being in the catalog. See `SystemRelations.withTransients`.
record TransientTables(List<Named> tables) {
    static final TransientTables NONE = new TransientTables(List.of());

    record Named(SystemRelations.Definition definition, Consumer<BatchSink> reader) {}

    SystemRelations relations() {
        return tables.isEmpty()
                ? SystemCatalog.RELATIONS
                : SystemCatalog.RELATIONS.withTransients(Lists.map(tables, Named::definition));
    }

    /// Returns whether it has that source.
    boolean read(String source, BatchSink sink) {
        for (Named each : tables) {
            if (each.definition().source().equals(source)) {
                each.reader().accept(sink);
                return true;
            }
        }
        return false;
    }
}
