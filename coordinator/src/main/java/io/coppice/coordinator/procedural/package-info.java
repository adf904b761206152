/// Interprets PL/pgSQL.
///
/// Start reading at [Interpreter]. It reaches its session only through [ProceduralHost].
@NullMarked
package io.coppice.coordinator.procedural;

import org.jspecify.annotations.NullMarked;
