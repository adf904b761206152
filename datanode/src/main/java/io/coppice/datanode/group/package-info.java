/// A replica group's log and what is done with it: commits, checkpoints and recovery.
///
/// Start reading at [ReplicaGroup] and [GroupMachine]. May depend on `shard`, `rows` and `maintenance`.
@NullMarked
package io.coppice.datanode.group;

import org.jspecify.annotations.NullMarked;
