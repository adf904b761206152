package io.coppice.engine.function;

/// Where a cast applies unasked. Each context also allows the casts of those before it.
public enum CastContext {
    IMPLICIT,
    ASSIGNMENT,
    EXPLICIT
}
