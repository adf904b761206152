/// Guesses how many rows a query gives, and what values they have, from its tables' statistics.
///
/// Start reading at [Estimator]. May depend on `algebra`, the catalog's model and the engine.
@NullMarked
package io.coppice.planner.estimate;

import org.jspecify.annotations.NullMarked;
