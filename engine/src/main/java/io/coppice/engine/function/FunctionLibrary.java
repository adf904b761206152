package io.coppice.engine.function;

import java.util.List;

/// A module's functions, found through `ServiceLoader`.
public interface FunctionLibrary {
    /// The public classes whose methods carry [SqlFunction], [SqlCast] or [SqlAggregate].
    List<Class<?>> classes();
}
