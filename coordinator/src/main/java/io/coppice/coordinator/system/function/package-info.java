/// The functions that need a session: those that inspect the catalog, and those that administer.
///
/// Start reading at [SystemLibrary].
@NullMarked
package io.coppice.coordinator.system.function;

import org.jspecify.annotations.NullMarked;
