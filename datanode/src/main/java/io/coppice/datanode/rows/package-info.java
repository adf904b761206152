/// Versions of rows: recent ones in a buffer, the rest in segments, and the indexes over both.
///
/// A version is born at one *stamp* and may die at a later one. For a shard's committed rows stamps
/// are commit timestamps. A transaction keeps its uncommitted rows in the very same structures, with
/// statement numbers for stamps, so large writes spill to disk and indexes see them at no extra cost.
///
/// Start reading at [RowSet]. May depend on `key` and `segment`, and knows nothing of transactions.
@NullMarked
package io.coppice.datanode.rows;

import org.jspecify.annotations.NullMarked;
