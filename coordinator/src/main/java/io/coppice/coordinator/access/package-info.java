/// Decides what a role may do.
///
/// Start reading at [Rights]. Plans are shared among roles, so a plan only lists its [Need]s, and
/// each execution checks them against the catalog of that moment.
@NullMarked
package io.coppice.coordinator.access;

import org.jspecify.annotations.NullMarked;
