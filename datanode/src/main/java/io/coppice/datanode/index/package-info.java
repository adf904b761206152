/// The RocksDB that holds a datanode's index entries, each a key and a row id. Only this package sees
/// RocksDB, and no native object leaves it.
///
/// Start reading at [IndexStore]. May depend on `key`, and knows nothing of rows.
@NullMarked
package io.coppice.datanode.index;

import org.jspecify.annotations.NullMarked;
