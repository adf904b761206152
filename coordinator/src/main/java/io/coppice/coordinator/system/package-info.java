/// What a session can learn about the server through SQL: the relations of `pg_catalog`,
/// `information_schema` and `coppice`, and the functions that need a session.
///
/// Start reading at [SystemCatalog] and [SessionView]. Never depends on `session`, `copy` or `wire`.
@NullMarked
package io.coppice.coordinator.system;

import org.jspecify.annotations.NullMarked;
