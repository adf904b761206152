/// Keeps a node's replicas in line with the topology: founding, joining, leaving, repairing and
/// handing over. The catalog's group and the datanodes' groups are kept alike.
///
/// Start reading at [Replicas] and [MembershipReconciler]. May depend on `client`.
@NullMarked
package io.coppice.cluster.replica;

import org.jspecify.annotations.NullMarked;
