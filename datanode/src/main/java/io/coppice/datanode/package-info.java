/// A datanode: it holds replica groups of shards, runs plan fragments on them, and takes part in commits.
///
/// Start reading at [Datanode], which puts the packages below together.
@NullMarked
package io.coppice.datanode;

import org.jspecify.annotations.NullMarked;
