package io.coppice.planner.access;

import io.coppice.catalog.model.Privilege;
import org.jspecify.annotations.Nullable;

/// A privilege that a statement cannot run without.
///
/// @param view the view whose owner must have it, or null for the statement's own role
public record RequiredPrivilege(long object, Privilege privilege, @Nullable Long view) {}
