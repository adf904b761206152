/// Reads as little of a shard as a scan allows.
///
/// Start reading at [ShardScan]. May depend on `access` and `segment`.
@NullMarked
package io.coppice.datanode.scan;

import org.jspecify.annotations.NullMarked;
