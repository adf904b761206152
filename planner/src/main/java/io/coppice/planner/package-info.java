/// The way from a statement to its plan: bind, optimize, distribute, and remember the result.
///
/// Start reading at [Planner]. May depend on `bind`, `optimize`, `distribute` and `explain`.
@NullMarked
package io.coppice.planner;

import org.jspecify.annotations.NullMarked;
