/// Roles, owners and grants, and who may run which DDL. Start reading at [RoleCommands].
@NullMarked
package io.coppice.coordinator.ddl.role;

import org.jspecify.annotations.NullMarked;
