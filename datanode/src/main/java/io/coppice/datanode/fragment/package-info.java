/// Runs the tasks that coordinators send, with this node's shards as their leaves.
///
/// May depend on `access` and `scan`.
@NullMarked
package io.coppice.datanode.fragment;

import org.jspecify.annotations.NullMarked;
