/// Rewrites a statement's algebra into an equivalent that is cheap to run. What needs a view of the whole
/// statement is a pass here: unnesting, the order of joins and the pruning of columns. Local rewrites are rules.
///
/// Start reading at [Optimizer]. May depend on `rule`, `estimate`, `algebra`, the catalog's model and the engine.
@NullMarked
package io.coppice.planner.optimize;

import org.jspecify.annotations.NullMarked;
