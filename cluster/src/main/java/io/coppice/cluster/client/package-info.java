/// What every node needs to be part of a cluster: an identity, the way to each group's leader, and
/// timestamps.
///
/// Start reading at [ClusterClient].
@NullMarked
package io.coppice.cluster.client;

import org.jspecify.annotations.NullMarked;
