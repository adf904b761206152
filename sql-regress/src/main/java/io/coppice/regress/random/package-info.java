/// Seeded random queries over randomly distributed tables, compared with a real PostgreSQL.
///
/// Start reading at [Fuzz].
@NullMarked
package io.coppice.regress.random;

import org.jspecify.annotations.NullMarked;
