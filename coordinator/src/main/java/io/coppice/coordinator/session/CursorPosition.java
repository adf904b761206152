package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.ResultColumn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells WHERE CURRENT OF which stored rows a declared cursor is on.
final class CursorPosition {
    private static final int PARTS = CursorRows.Part.values().length;

    /// A statement has set the key of a row that the cursor was on, so the row may be elsewhere now.
    private record Move(long position, long table, Cancellation statement) {}

    private final String name;
    private final Cursor cursor;
    private final List<Long> tables;
    private final List<Move> moves = new ArrayList<>();

    /// @param further the columns of `CursorRows`
    CursorPosition(String name, Cursor cursor, List<ResultColumn> further) {
        this.name = name;
        this.cursor = cursor;
        tables = Lists.generate(further.size() / PARTS, i -> further.get(i * PARTS).tableOid());
    }

    /// @param moving whether the statement may move the row to another shard or partition
    synchronized @Nullable Object address(
            StatementScope statement, Table table, CursorRows.Part part, boolean moving) {
        int place = placeOf(table, statement.catalog());
        Batch row =
                cursor.furtherColumns()
                        .orElseThrow(
                                () -> invalid("cursor \"%s\" is not positioned on a row", name));
        moves.removeIf(move -> move.position() != cursor.position());
        Move own = new Move(cursor.position(), tables.get(place), statement.cancellation());
        if (Lists.any(moves, move -> move.table() == own.table() && !move.equals(own))) {
            throw SqlError.unsupported(
                    "WHERE CURRENT OF a row whose distribution or partition key it has set");
        }
        if (moving) {
            moves.add(own);
        }
        return row.column(place * PARTS + part.ordinal()).get(0);
    }

    private int placeOf(Table table, Catalog catalog) {
        List<Integer> places =
                Lists.filter(
                        Lists.range(0, tables.size()),
                        i -> rootOf(tables.get(i), catalog) == rootOf(table.oid(), catalog));
        if (places.size() != 1) {
            throw invalid(
                    places.isEmpty()
                            ? "cursor \"%s\" is not a simply updatable scan of table \"%s\""
                            : "cursor \"%s\" has multiple FOR UPDATE/SHARE references to table \"%s\"",
                    name,
                    table.name());
        }
        return places.getFirst();
    }

    private static long rootOf(long oid, Catalog catalog) {
        return catalog.find(oid).orElse(null) instanceof Table table && table.parent() != null
                ? rootOf(table.parent(), catalog)
                : oid;
    }

    private static SqlError invalid(String format, Object... arguments) {
        return SqlError.of(SqlState.INVALID_CURSOR_STATE, format, arguments);
    }
}
