/// COPY's text, CSV and binary formats. Reading parses bytes straight into vectors.
///
/// Start reading at [CopyReader] and [CopyWriter]. May depend on `ast` and `system`.
@NullMarked
package io.coppice.coordinator.copy;

import org.jspecify.annotations.NullMarked;
