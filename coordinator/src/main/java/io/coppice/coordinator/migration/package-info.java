/// The step from format 1, which kept definitions as text. Start reading at [FormatOne].
///
/// Only the catalog changes: rows, indexes and logs are read as they are.
@NullMarked
package io.coppice.coordinator.migration;

import org.jspecify.annotations.NullMarked;
