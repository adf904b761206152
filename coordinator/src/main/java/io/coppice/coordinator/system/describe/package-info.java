/// Lists objects as PostgreSQL does, and prints their names and definitions. It needs a catalog and no session.
///
/// Start reading at [CatalogObjects] and [ObjectNames].
@NullMarked
package io.coppice.coordinator.system.describe;

import org.jspecify.annotations.NullMarked;
