package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import java.util.List;

/// What a statement may have done to a table that has no partitions.
///
/// @param assigned the ids of the columns that were updated
/// @param routing whether one of them decides a row's shard or partition
record WrittenTable(
        Table table, boolean inserted, boolean deleted, List<Integer> assigned, boolean routing) {
    boolean touches(List<Integer> columnIds) {
        return Lists.any(columnIds, assigned::contains);
    }
}
