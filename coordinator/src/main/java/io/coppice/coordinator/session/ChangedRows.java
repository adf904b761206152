package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.coordinator.txn.Transaction;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Vector;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Keeps from a cursor that locks its rows those which its own transaction has since updated or deleted.
/// PostgreSQL locks each row as it is fetched, and passes over one that is no longer there to be locked.
///
/// @param catalog as it was when the cursor was opened
/// @param opened the transaction's last statement then
record ChangedRows(
        Transaction transaction, Catalog catalog, int opened, List<ResultColumn> further) {
    private static final int PARTS = CursorRows.Part.values().length;

    /// @param further the columns of `CursorRows`
    static void hideFrom(
            Cursor cursor, Statement statement, List<ResultColumn> further, Session session) {
        if (statement instanceof Query query && !query.locking().isEmpty()) {
            Transaction transaction = session.block().transaction();
            cursor.filterBy(
                    new ChangedRows(
                                    transaction,
                                    transaction.catalog(),
                                    transaction.lastStatement(),
                                    further)
                            ::without);
        }
    }

    private Batch without(Batch rows) {
        if (transaction.lastStatement() == opened) {
            return rows;
        }
        BitSet changed = new BitSet();
        int width = rows.columns().length;
        for (int first = width - further.size(); first < width; first += PARTS) {
            find(rows.select(Lists.range(first, first + PARTS)), changed);
        }
        changed.flip(0, rows.size());
        return new BatchBuffer().keep(rows, changed.stream().toArray(), changed.cardinality());
    }

    private record Place(long table, int shardIndex) {}

    /// @param addresses those in one table
    private void find(Batch addresses, BitSet changed) {
        Vector ids = addresses.column(CursorRows.Part.ROW_ID.ordinal());
        Map<Place, List<Integer>> byShard = new HashMap<>();
        for (int row = 0; row < addresses.size(); row++) {
            if (!ids.isNull(row)) {
                byShard.computeIfAbsent(placeOf(addresses, row), _ -> new ArrayList<>()).add(row);
            }
        }
        byShard.forEach(
                (place, rows) -> {
                    long[] asked =
                            rows.stream()
                                    .mapToLong(row -> (Long) requireNonNull(ids.get(row)))
                                    .toArray();
                    transaction
                            .findChanged(
                                    catalog.table(place.table()), place.shardIndex(), asked, opened)
                            .forEach(found -> changed.set(rows.get(found)));
                });
    }

    private Place placeOf(Batch addresses, int row) {
        long leaf =
                (Long)
                        requireNonNull(
                                addresses.column(CursorRows.Part.PARTITION.ordinal()).get(row));
        Vector keys = addresses.column(CursorRows.Part.KEY.ordinal());
        return new Place(
                leaf,
                catalog.table(leaf).distribution() instanceof Distribution.Hashed hashed
                        ? new ShardRouter(hashed.hash(), hashed.groups().size())
                                .shardOf(keys.type(), keys.get(row))
                        : 0);
    }
}
