package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;

/// The triggers that utility statements set off.
public interface DdlTriggers {
    void fireOnTruncate(Table table, Trigger.Timing timing);

    /// Fires the constraint triggers that have been put off and now may not be, and those that they set off.
    ///
    /// @param all whether none may wait any longer
    void fireDeferred(boolean all);
}
