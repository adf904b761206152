/// Evaluates expressions a vector at a time.
///
/// Start reading at [Evaluators]. May depend on `plan`, `function`, `sort`, `vector` and `types`.
@NullMarked
package io.coppice.engine.expr;

import org.jspecify.annotations.NullMarked;
