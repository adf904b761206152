package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.vector.Batch;
import java.util.List;

/// Carries out the action of a foreign key as a statement, which sets off triggers.
@FunctionalInterface
public interface ActionRunner {
    /// That of a statement which Coppice has made up itself.
    ActionRunner NONE =
            (declared, _, _) -> {
                throw SqlError.unsupported(
                        "an action of foreign key \"%s\" that sets off a trigger from here",
                        declared.key().name());
            };

    /// @param declared the key as it was declared, and not a partition's copy
    /// @param keys those of deleted parents; or of updated ones, old beside new
    void run(Catalog.Reference declared, boolean deleted, List<Batch> keys);
}
