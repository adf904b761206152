/// Version 3.0 of PostgreSQL's protocol. Each connection has a thread that reads its socket, runs its
/// statements and writes their answers. A timer watches over those that wait or work for long.
///
/// Start reading at [MessageLoop]. May depend on `session` and what that exposes; nothing but the
/// `Coordinator` depends on this.
@NullMarked
package io.coppice.coordinator.wire;

import org.jspecify.annotations.NullMarked;
