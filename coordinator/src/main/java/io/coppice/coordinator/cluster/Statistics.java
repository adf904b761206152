package io.coppice.coordinator.cluster;

import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;

/// The planner's source of estimates.
public interface Statistics {
    /// For a partitioned table, the estimates over all its partitions.
    TableStatistics of(Table table);

    /// Changes when some table's estimates have changed enough to plan again.
    long epoch();
}
