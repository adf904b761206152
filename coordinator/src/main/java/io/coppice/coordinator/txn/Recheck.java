package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Site;
import io.coppice.engine.plan.StoredColumn;

/// What an attempt leaves to the next, when that is to keep its snapshot and see only the rows that it has
/// locked in their newest versions. That is how PostgreSQL goes on after waiting for a writer.
///
/// @param lockClock the lock table's, from before the snapshot
record Recheck(Snapshot snapshot, long lockClock) {
    /// Only the copy of a reference table on which rows are locked knows which they are.
    static boolean suits(DistributedPlan plan, Catalog catalog) {
        return plan.allFragments().stream().allMatch(fragment -> suits(fragment, catalog));
    }

    private static boolean suits(Fragment fragment, Catalog catalog) {
        for (PlanNode.Scan scan : Lists.only(fragment.nodes(), PlanNode.Scan.class)) {
            if (scan.columns().contains(StoredColumn.ROW_ID)
                    && catalog.table(scan.table().id()).distribution()
                            instanceof Distribution.Reference(var copies)
                    && !(fragment.site() instanceof Site.Shards site
                            && site.groups().equals(copies.subList(0, 1)))) {
                return false;
            }
        }
        return true;
    }
}
