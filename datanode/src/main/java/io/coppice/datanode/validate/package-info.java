/// Checks, when a serializable transaction commits, that what it has read is still so.
///
/// Start reading at [ReadValidator]. May depend on `shard`, `rows`, `key` and `access`.
@NullMarked
package io.coppice.datanode.validate;

import org.jspecify.annotations.NullMarked;
