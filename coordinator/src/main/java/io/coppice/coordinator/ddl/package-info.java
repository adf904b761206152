/// Carries out DDL inside a transaction. Rows are checked and copied by ordinary SQL, through the planner.
///
/// Start reading at [DdlRunner]. May depend on `ast`, `parser`, `bind`, `planner` and `txn`.
@NullMarked
package io.coppice.coordinator.ddl;

import org.jspecify.annotations.NullMarked;
