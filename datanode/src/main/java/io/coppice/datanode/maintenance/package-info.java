/// Keeps a replica's shards quick to read and small on disk, and measures them. Nothing here changes
/// an answer, so nothing here is logged.
///
/// Start reading at [Maintenance]. May depend on `shard`, `rows` and `segment`.
@NullMarked
package io.coppice.datanode.maintenance;

import org.jspecify.annotations.NullMarked;
