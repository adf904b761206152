/// What SQL can learn of the session and the server, as [SessionView]. `view` shows it as relations, and `function`
/// as functions. None of these packages depends on `session`, `copy` or `wire`.
@NullMarked
package io.coppice.coordinator.system;

import org.jspecify.annotations.NullMarked;
