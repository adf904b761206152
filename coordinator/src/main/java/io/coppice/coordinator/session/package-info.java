/// A client's session: its prepared statements, portals and transaction, and the carrying out of each
/// kind of statement. It knows nothing of the protocol's bytes.
///
/// Start reading at [Session], then [StatementExecutor]. May depend on every package but `wire`.
@NullMarked
package io.coppice.coordinator.session;

import org.jspecify.annotations.NullMarked;
