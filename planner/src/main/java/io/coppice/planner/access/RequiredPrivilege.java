package io.coppice.planner.access;

import io.coppice.catalog.model.Privilege;
import org.jspecify.annotations.Nullable;

/// A privilege that a statement cannot run without.
///
/// @param view the view whose owner must have it, or null for the statement's own role
/// @param ofRoutine whether it is for a function's call or its body, which even the queries of DDL must have
public record RequiredPrivilege(
        long object, Privilege privilege, @Nullable Long view, boolean ofRoutine) {
    public RequiredPrivilege(long object, Privilege privilege, @Nullable Long view) {
        this(object, privilege, view, false);
    }
}
