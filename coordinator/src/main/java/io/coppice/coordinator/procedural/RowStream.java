package io.coppice.coordinator.procedural;

import io.coppice.engine.types.CompositeType;
import io.coppice.sql.ast.Utility;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;

/// The remaining rows of a result, boxed a page at a time.
final class RowStream implements Iterator<Value> {
    static final int PAGE_ROWS = 256;

    private final ProceduralHost.Rows rows;
    private final int pageRows;
    private final CompositeType type;
    private final Deque<Value> page = new ArrayDeque<>();

    RowStream(ProceduralHost.Rows rows, int pageRows) {
        this.rows = rows;
        this.pageRows = pageRows;
        type = Value.rowTypeOf(rows.columns());
    }

    CompositeType type() {
        return type;
    }

    @Override
    public boolean hasNext() {
        if (page.isEmpty()) {
            rows.fetch(
                    Utility.Fetch.Direction.FORWARD,
                    pageRows,
                    batch -> page.addAll(Value.rowsOf(batch, type)));
        }
        return !page.isEmpty();
    }

    @Override
    public Value next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return page.remove();
    }
}
