/// The coordinator's knowledge of the cluster: its catalog, leaders and statistics.
///
/// Start reading at [Cluster].
@NullMarked
package io.coppice.coordinator.cluster;

import org.jspecify.annotations.NullMarked;
