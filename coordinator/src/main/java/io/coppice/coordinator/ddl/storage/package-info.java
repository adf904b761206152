/// What DDL does to rows: placing, rewriting, checking and indexing them. Rows are read and copied by ordinary
/// SQL, through the planner.
///
/// Start reading at [TableRewriter].
@NullMarked
package io.coppice.coordinator.ddl.storage;

import org.jspecify.annotations.NullMarked;
