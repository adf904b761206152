package io.coppice.sql.ast;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A statement about roles, owners or privileges.
public sealed interface AccessControl extends Statement {
    /// The options are the attributes, such as `login`, with true or false; `password`, with no value for
    /// NULL; `connection_limit`; and `valid_until`.
    record CreateRole(
            String name,
            List<Option> options,
            List<RoleName> memberOf,
            List<RoleName> members,
            List<RoleName> admins)
            implements AccessControl {}

    record AlterRole(RoleName role, List<Option> options) implements AccessControl {}

    record RenameRole(RoleName role, String newName) implements AccessControl {}

    /// What the sessions of a role, of a database, or of the one in the other start with. A null name is
    /// ALL, and no values reset the setting.
    record SetSessionDefault(
            @Nullable RoleName role,
            @Nullable String database,
            @Nullable String name,
            List<String> values)
            implements AccessControl {}

    record DropRoles(List<RoleName> roles, boolean ifExists) implements AccessControl {}

    /// @param options `admin`, `inherit` and `set`, as far as they were given
    record GrantRoles(
            List<RoleName> roles,
            List<RoleName> members,
            Map<String, Boolean> options,
            @Nullable RoleName grantor)
            implements AccessControl {}

    /// @param option the one to take away, or null for the membership itself
    record RevokeRoles(
            List<RoleName> roles,
            List<RoleName> members,
            @Nullable String option,
            @Nullable RoleName grantor,
            boolean cascade)
            implements AccessControl {}

    /// @param wholeSchemas whether `names` are schemas, whose objects of that kind are meant
    /// @param routines which of them those schemas stand for
    record ChangePrivileges(
            Change change,
            List<QualifiedName> names,
            boolean wholeSchemas,
            RoutineCommand.Kind routines)
            implements AccessControl {}

    record ChangeRoutinePrivileges(Change change, List<RoutineCommand.Target> routines)
            implements AccessControl {}

    /// No `creators` means the current role, and no `schemas` all of them.
    record ChangeDefaults(Change change, List<RoleName> creators, List<String> schemas)
            implements AccessControl {}

    record SetOwner(Ddl.ObjectKind kind, QualifiedName name, boolean ifExists, RoleName owner)
            implements AccessControl {}

    record ReassignOwned(List<RoleName> roles, RoleName heir) implements AccessControl {}

    record DropOwned(List<RoleName> roles, boolean cascade) implements AccessControl {}

    /// A GRANT or a REVOKE, apart from the objects that it names.
    ///
    /// @param option WITH GRANT OPTION, or GRANT OPTION FOR
    record Change(
            boolean grants,
            List<Granted> privileges,
            Target target,
            List<RoleName> grantees,
            boolean option,
            boolean cascade) {}

    /// @param word a privilege or a role, in lower case; null for ALL
    /// @param columns none for the whole object
    record Granted(@Nullable String word, List<Name> columns) {}

    enum Target {
        DATABASE,
        SCHEMA,
        TABLE,
        SEQUENCE,
        ROUTINE
    }
}
