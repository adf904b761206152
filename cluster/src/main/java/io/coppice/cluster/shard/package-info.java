/// What coordinators ask of a replica group's leader, apart from running plans and committing.
///
/// Start reading at [ShardMessages]. May depend on `model` and `commit`.
@NullMarked
package io.coppice.cluster.shard;

import org.jspecify.annotations.NullMarked;
