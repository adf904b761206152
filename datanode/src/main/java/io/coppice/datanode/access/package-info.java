/// How running fragments read and write the shards of this node.
///
/// Start reading at [Storage]. These interfaces are all that `scan` and `fragment` know of the store.
@NullMarked
package io.coppice.datanode.access;

import org.jspecify.annotations.NullMarked;
