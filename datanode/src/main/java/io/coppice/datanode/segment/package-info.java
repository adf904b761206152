/// Immutable columnar files. A segment holds chunks of rows; each column of a chunk is one block,
/// with a light encoding from which any single value can be read.
///
/// Start reading at [Segment]. Knows nothing of transactions or the network.
@NullMarked
package io.coppice.datanode.segment;

import org.jspecify.annotations.NullMarked;
