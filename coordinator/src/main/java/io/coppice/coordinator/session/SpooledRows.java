package io.coppice.coordinator.session;

import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Utility;
import java.util.List;
import java.util.function.Consumer;

/// A result that a body reads, all of which is in its cursor already.
record SpooledRows(List<ResultColumn> columns, Cursor cursor) implements ProceduralHost.Rows {
    @Override
    public long fetch(Utility.Fetch.Direction direction, long count, Consumer<Batch> out) {
        return cursor.fetch(direction, count, out);
    }

    @Override
    public void close() {
        cursor.close();
    }
}
