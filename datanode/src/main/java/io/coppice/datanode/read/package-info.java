/// Decides which versions a statement sees, for scans and for index lookups.
///
/// Start reading at [SnapshotView]. May depend on `shard`, `rows`, `key`, `segment` and `access`.
@NullMarked
package io.coppice.datanode.read;

import org.jspecify.annotations.NullMarked;
