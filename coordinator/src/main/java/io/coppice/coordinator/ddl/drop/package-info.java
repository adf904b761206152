/// Removes objects and what depends on them. Start reading at [DropCascade].
@NullMarked
package io.coppice.coordinator.ddl.drop;

import org.jspecify.annotations.NullMarked;
