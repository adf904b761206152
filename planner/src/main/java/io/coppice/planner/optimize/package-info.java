/// Rewrites a statement's algebra into an equivalent that is cheap to run, in a fixed series of passes.
///
/// Start reading at [Optimizer]. May depend on `algebra`, the catalog's model and the engine.
@NullMarked
package io.coppice.planner.optimize;

import org.jspecify.annotations.NullMarked;
