/// The leases under which coordinators grant table and advisory locks.
///
/// Start reading at [CoordinatorLease]; [LeaseExpiry] is the catalog's side. May depend on `client`.
@NullMarked
package io.coppice.cluster.lease;

import org.jspecify.annotations.NullMarked;
