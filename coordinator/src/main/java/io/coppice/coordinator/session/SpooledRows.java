package io.coppice.coordinator.session;

import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.ast.Utility.DeclareCursor.Scroll;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// A result that a body reads, all of which is in its cursor already.
///
/// @param further those of `CursorRows`
record SpooledRows(List<ResultColumn> columns, List<ResultColumn> further, Cursor cursor)
        implements ProceduralHost.Rows {
    /// @param statement may start its result more than once, and the last counts
    static SpooledRows of(Session session, boolean scrolls, Consumer<ResultReceiver> statement) {
        ResultSpool rows = new ResultSpool(session.shared().spillFolder);
        List<ResultColumn> all = new ArrayList<>();
        try {
            statement.accept(
                    (columns, _) -> {
                        rows.clear();
                        all.clear();
                        all.addAll(columns);
                        return rows::append;
                    });
        } catch (RuntimeException | Error e) {
            rows.close();
            throw e;
        }
        List<ResultColumn> shown = Lists.filter(all, CursorRows::isShown);
        Scroll scroll = scrolls ? Scroll.SCROLL : Scroll.NO_SCROLL;
        return new SpooledRows(
                shown,
                all.subList(shown.size(), all.size()),
                new Cursor(rows, shown.size(), scroll, () -> false, () -> {}));
    }

    @Override
    public long fetch(Utility.Fetch.Direction direction, long count, Consumer<Batch> out) {
        return cursor.fetch(direction, count, out);
    }

    @Override
    public void close() {
        cursor.close();
    }
}
