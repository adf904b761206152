/// The functions that `CREATE EXTENSION` makes visible.
@NullMarked
package io.coppice.engine.function.extension;

import org.jspecify.annotations.NullMarked;
