/// Gives a syntax tree its meaning: looks up names, resolves types, functions and operators as
/// PostgreSQL does, and builds the relational algebra.
///
/// Start reading at [Binder]. May depend on `ast`, `parser`, `algebra` and the catalog's model.
@NullMarked
package io.coppice.planner.bind;

import org.jspecify.annotations.NullMarked;
