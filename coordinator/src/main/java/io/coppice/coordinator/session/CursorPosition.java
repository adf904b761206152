package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells WHERE CURRENT OF which stored rows a cursor is on.
final class CursorPosition {
    private static final int PARTS = CursorRows.Part.values().length;

    /// A statement has set the key of a row that the cursor was on, so the row may be elsewhere now.
    private record Move(long position, long table, Object statement) {}

    /// The stored row that a statement has looked for.
    private record Search(long position, int place, Table target, Object statement) {}

    private final String name;
    private final Cursor cursor;
    private final List<Long> tables;
    private final boolean pinsRows;
    private final List<Move> moves = new ArrayList<>();
    private @Nullable Search search;
    private @Nullable Search deletion;

    /// @param further the columns of `CursorRows`
    /// @param pinsRows whether its locks keep other transactions from changing its rows
    CursorPosition(String name, Cursor cursor, List<ResultColumn> further, boolean pinsRows) {
        this.pinsRows = pinsRows;
        this.name = name;
        this.cursor = cursor;
        tables = Lists.generate(further.size() / PARTS, i -> further.get(i * PARTS).tableOid());
    }

    static boolean pinsRows(Statement statement) {
        return statement instanceof Query query
                && !query.locking().isEmpty()
                && !Lists.any(
                        query.locking(),
                        clause -> clause.strength() == Query.Locking.Strength.KEY_SHARE);
    }

    /// @param moving whether the statement may move the row to another shard or partition
    synchronized @Nullable Object address(
            StatementContext statement, Table table, CursorRows.Part part, boolean moving) {
        int place = placeOf(table, statement.scope().catalog());
        Batch row =
                cursor.furtherColumns()
                        .orElseThrow(
                                () -> invalid("cursor \"%s\" is not positioned on a row", name));
        moves.removeIf(move -> move.position() != cursor.position());
        Move own = new Move(cursor.position(), tables.get(place), statement.token());
        if (Lists.any(moves, move -> move.table() == own.table() && !move.equals(own))) {
            throw SqlError.unsupported(
                    "WHERE CURRENT OF a row whose distribution or partition key it has set");
        }
        if (moving) {
            moves.add(own);
        }
        search = new Search(cursor.position(), place, table, statement.token());
        return row.column(place * PARTS + part.ordinal()).get(0);
    }

    /// Takes note of what has come of a statement that names it.
    synchronized void report(StatementContext statement, boolean deletes, long rows) {
        if (rows == 0) {
            requireUnmoved(statement);
        } else if (deletes) {
            deletion = search;
        }
    }

    /// A row that got a new distribution key leaves no trace
    /// where it was, so it cannot be told from one that was deleted.
    private void requireUnmoved(StatementContext statement) {
        if (search == null
                || !search.statement().equals(statement.token())
                || !(search.target().distribution() instanceof Distribution.Hashed)
                || isDeleted(search)) {
            return;
        }
        int column = search.place() * PARTS + CursorRows.Part.PARTITION.ordinal();
        if (cursor.furtherColumns().orElseThrow().column(column).get(0) instanceof Long leaf
                && Lists.any(
                        statement.scope().catalog().withPartitions(search.target()),
                        part -> part.oid() == leaf)
                && (!pinsRows || statement.scope().mayHaveMovedRowsOf(leaf))) {
            throw SqlError.unsupported(
                            "WHERE CURRENT OF a row that another statement has deleted or given a new distribution key")
                    .hint("Find the row by its key.");
        }
    }

    private boolean isDeleted(Search wanted) {
        return deletion != null
                && deletion.position() == wanted.position()
                && deletion.place() == wanted.place();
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
