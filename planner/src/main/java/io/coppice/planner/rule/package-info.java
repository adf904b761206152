/// The local rewrites, one a file, and the phases in which Calcite's Hep planner applies them.
///
/// Start reading at [Phase]. May depend on `estimate`, `algebra` and the engine.
@NullMarked
package io.coppice.planner.rule;

import org.jspecify.annotations.NullMarked;
