package io.coppice.coordinator.dispatch;

import io.coppice.engine.vector.BatchSink;

/// The rows of `PlanNode.SessionRows` nodes. It may be called on any thread.
@FunctionalInterface
public interface SessionSources {
    /// Pushes the rows of that name until they end or the sink wants no more.
    void read(String name, BatchSink sink);
}
