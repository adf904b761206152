package io.coppice.coordinator.system.function;

import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.planner.bind.CursorRows;
import org.jspecify.annotations.Nullable;

/// What WHERE CURRENT OF asks of the session.
public final class CursorFunctions {
    private CursorFunctions() {}

    /// @param ofType a null of the type of the result
    @SqlFunction(
            value = "cursor_address(text, oid, int4, bool, anyelement) anyelement",
            volatility = Volatility.STABLE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    public static @Nullable Object address(
            CallSite site,
            @Nullable String cursor,
            Long table,
            Long part,
            Boolean moving,
            @Nullable Object ofType) {
        if (cursor == null) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT, "the cursor variable of WHERE CURRENT OF is null");
        }
        SessionView view = SessionView.of(site);
        return view.cursorAddress(
                cursor,
                view.scope().catalog().table(table),
                CursorRows.Part.values()[part.intValue()],
                moving);
    }
}
