/// Runs `.sql` suites and compares what they print with the `.out` files beside them, which were
/// recorded from PostgreSQL. It uses only what any client can.
///
/// Start reading at [Transcript].
@NullMarked
package io.coppice.regress;

import org.jspecify.annotations.NullMarked;
