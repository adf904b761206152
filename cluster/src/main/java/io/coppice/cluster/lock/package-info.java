/// Waiting for locks, on coordinators and datanodes alike: timeouts, cancellation, and the search for
/// deadlocks across nodes.
///
/// Start reading at [LockWaits]. May depend on `client`.
@NullMarked
package io.coppice.cluster.lock;

import org.jspecify.annotations.NullMarked;
