/// Commands on tables and their columns, constraints, indexes and partitions.
///
/// Start reading at [CreateTableCommand] and [AlterTableCommand].
@NullMarked
package io.coppice.coordinator.ddl.table;

import org.jspecify.annotations.NullMarked;
