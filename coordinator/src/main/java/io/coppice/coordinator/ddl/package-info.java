/// Carries out DDL inside a transaction. Start reading at [DdlRunner].
///
/// Each package uses only those after it: this one, `table`, `object`, `role`, `drop`, `storage`, `context`.
@NullMarked
package io.coppice.coordinator.ddl;

import org.jspecify.annotations.NullMarked;
