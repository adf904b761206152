/// Decides what a role may do.
///
/// Start reading at [RolePrivileges]. Plans are shared among roles, so a plan only lists its [RequiredPrivilege]s, and
/// each execution checks them against the catalog of that moment.
@NullMarked
package io.coppice.planner.access;

import org.jspecify.annotations.NullMarked;
