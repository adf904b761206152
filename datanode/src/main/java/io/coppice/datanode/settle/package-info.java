/// What follows a statement's writes: moving rows to the shards where they now belong, global keys, copying
/// reference tables, and foreign keys. It works from the versions that the statement left, so writers
/// record nothing for it.
///
/// Start reading at [Settlement] and [KeyRequests]. May depend on `write`, `read`, `shard`, `rows`, `key` and `access`.
@NullMarked
package io.coppice.datanode.settle;

import org.jspecify.annotations.NullMarked;
