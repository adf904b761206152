/// Columns of values in primitive arrays, and the batches that carry them between operators.
///
/// Start reading at [Vector]. May depend on `types` and `error`.
@NullMarked
package io.coppice.engine.vector;

import org.jspecify.annotations.NullMarked;
