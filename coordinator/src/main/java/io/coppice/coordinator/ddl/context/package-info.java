/// What every command starts from: its statement, the objects that it names, and names for new ones.
///
/// Start reading at [DdlContext].
@NullMarked
package io.coppice.coordinator.ddl.context;

import org.jspecify.annotations.NullMarked;
