/// Comparing and sorting the rows of batches in memory.
@NullMarked
package io.coppice.engine.sort;

import org.jspecify.annotations.NullMarked;
