/// Copies a whole cluster into one stream, and makes a cluster from such a stream.
///
/// Start reading at [Archive], which defines the format.
@NullMarked
package io.coppice.coordinator.backup;

import org.jspecify.annotations.NullMarked;
