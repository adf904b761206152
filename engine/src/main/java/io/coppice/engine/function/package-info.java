/// The functions, operators, casts and aggregates of SQL. Each is declared once, as a plain static
/// method or a small class; null handling, the batch loop and the manual derive from the declaration.
///
/// Start reading at [SqlFunction]. May depend on `types` and `error`.
@NullMarked
package io.coppice.engine.function;

import org.jspecify.annotations.NullMarked;
