/// Index keys as bytes that sort as their values do, and the files that hold them in order.
///
/// Start reading at [KeyFormat]. May depend on `engine` and the catalog's model.
@NullMarked
package io.coppice.datanode.key;

import org.jspecify.annotations.NullMarked;
