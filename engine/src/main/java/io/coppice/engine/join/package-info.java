/// The hash join in memory: a table of the build side, and the probing of it.
@NullMarked
package io.coppice.engine.join;

import org.jspecify.annotations.NullMarked;
