package io.coppice.engine.function;

import io.coppice.engine.types.SqlType;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs the functions that users have made.

public interface RoutineRunner extends SessionServices {
    /// Makes one call. Several threads may ask at once.
    ///
    /// @param site its first argument is the function's oid, and its result type that of one row
    /// @return the rows of a function that returns a set, and otherwise its one value
    Iterator<@Nullable Object> callRoutine(
            CallSite site, long oid, List<@Nullable Object> arguments);

    /// See [TriggerCalls].
    @Nullable Object fireBeforeRow(CallSite site, @Nullable Object[] arguments);

    void queueAfterRow(List<SqlType> types, @Nullable Object[] arguments);
}
