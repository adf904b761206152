package io.coppice.planner.access;

import io.coppice.catalog.model.Privilege;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A privilege that a statement cannot run without.
///
/// @param view the view whose owner must have it, or null for the statement's own role
/// @param ofRoutine whether it is for a function's call or its body, which even the queries of DDL must have
/// @param columns the ids of the columns on which it will also do; if empty, any one. Null if only the whole object's will
public record RequiredPrivilege(
        long object,
        Privilege privilege,
        @Nullable Long view,
        boolean ofRoutine,
        @Nullable Set<Integer> columns) {
    public RequiredPrivilege(
            long object, Privilege privilege, @Nullable Long view, @Nullable Set<Integer> columns) {
        this(object, privilege, view, false, columns);
    }

    public RequiredPrivilege forRoutine() {
        return new RequiredPrivilege(object, privilege, view, true, columns);
    }

    public RequiredPrivilege on(@Nullable Set<Integer> otherColumns) {
        return new RequiredPrivilege(object, privilege, view, ofRoutine, otherColumns);
    }
}
