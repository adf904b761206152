package io.coppice.engine.function;

/// How far a function's result may be reused.
public enum Volatility {
    /// It depends on the arguments alone.
    IMMUTABLE,
    /// It stays the same throughout a statement.
    STABLE,
    /// Each call may differ or have an effect.
    VOLATILE
}
