/// Prints the plan that really runs, in PostgreSQL's EXPLAIN layout.
///
/// Start reading at [Explainer]. May depend on `ast` and the engine's plans.
@NullMarked
package io.coppice.planner.explain;

import org.jspecify.annotations.NullMarked;
