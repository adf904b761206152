/// Turns optimized algebra into a physical plan: decides where each node runs, and adds an exchange
/// wherever rows are not yet where they are needed.
///
/// Start reading at [Placement] and [Distributor]. May depend on `algebra`, `estimate`, the catalog's model and the engine.
@NullMarked
package io.coppice.planner.distribute;

import org.jspecify.annotations.NullMarked;
