/// The relational algebra that the binder builds and the optimizer rewrites, on Calcite's nodes.
///
/// Start reading at [Rels] and [Rex]. Calcite never evaluates or coerces anything here: every value
/// has one of the engine's types, constants are opaque to it, and every type is nullable. May depend on
/// the engine and the catalog's model.
@NullMarked
package io.coppice.planner.algebra;

import org.jspecify.annotations.NullMarked;
