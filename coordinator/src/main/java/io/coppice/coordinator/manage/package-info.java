/// Grows, shrinks and evens out the cluster while it serves: moving shards, putting new groups to
/// work, and draining and removing nodes.
///
/// Start reading at [ClusterAdmin]. May depend on `txn` and `cluster`.
@NullMarked
package io.coppice.coordinator.manage;

import org.jspecify.annotations.NullMarked;
