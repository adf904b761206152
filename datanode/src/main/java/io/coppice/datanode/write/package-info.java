/// Changes rows within a transaction: row locks, unique keys, upserts and partitions.
///
/// Start reading at [Writers] and [RowEditor]. May depend on `read`, `shard`, `rows`, `key` and `access`.
@NullMarked
package io.coppice.datanode.write;

import org.jspecify.annotations.NullMarked;
