/// Physical plans, as plain records that travel between nodes and hold no running state.
///
/// Start reading at [DistributedPlan]. May depend on `types`, `vector` and `error`.
@NullMarked
package io.coppice.engine.plan;

import org.jspecify.annotations.NullMarked;
