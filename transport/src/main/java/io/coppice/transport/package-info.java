/// Typed requests between nodes: over TCP, or as a direct call inside one JVM.
///
/// Start reading at [Transport]. May depend on `engine`'s errors and serialization.
@NullMarked
package io.coppice.transport;

import org.jspecify.annotations.NullMarked;
