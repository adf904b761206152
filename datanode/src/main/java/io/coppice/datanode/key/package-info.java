/// The keys of indexes: how rows and conditions become bytes that sort.
///
/// Start reading at [IndexMethod]. May depend on `access`.
@NullMarked
package io.coppice.datanode.key;

import org.jspecify.annotations.NullMarked;
