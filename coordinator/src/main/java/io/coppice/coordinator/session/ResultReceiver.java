package io.coppice.coordinator.session;

import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.ResultColumn;
import java.util.List;
import java.util.function.Consumer;

/// Takes the result of a statement that has one.
@FunctionalInterface
public interface ResultReceiver {
    /// Called once, before the first rows or in place of them. Returns where to lend the rows.
    Consumer<Batch> start(List<ResultColumn> columns, ValueText valueText);
}
