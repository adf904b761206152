/// Version 3.0 of PostgreSQL's protocol. Netty moves the bytes; each connection has a thread that
/// takes its messages in order and may block.
///
/// Start reading at [Conversation]. May depend on `session` and what that exposes; nothing but the
/// `Coordinator` depends on this.
@NullMarked
package io.coppice.coordinator.wire;

import org.jspecify.annotations.NullMarked;
