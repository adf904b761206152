/// A replica group's tables and shards, and the open transactions on its leader with their locks and
/// uncommitted rows.
///
/// Start reading at [GroupState] and [GroupAccess]. May depend on `rows`, and knows nothing of the log.
@NullMarked
package io.coppice.datanode.shard;

import org.jspecify.annotations.NullMarked;
