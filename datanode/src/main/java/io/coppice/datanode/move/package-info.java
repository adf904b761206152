/// Copies a shard to another group while it is written to: all its rows first, then what has changed.
///
/// Start reading at [ShardSender]. May depend on `write`, `shard`, `rows` and `segment`.
@NullMarked
package io.coppice.datanode.move;

import org.jspecify.annotations.NullMarked;
