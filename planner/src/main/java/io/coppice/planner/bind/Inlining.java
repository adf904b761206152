package io.coppice.planner.bind;

/// Which calls of users' functions give way to their bodies.
public enum Inlining {
    NONE,
    /// Those whose body is an expression that any node can compute without a session, for a table to keep.
    IMMUTABLE,
    /// Those whose body is an expression.
    EXPRESSIONS,
    /// Those whose body is a query, too.
    QUERIES
}
