package io.coppice.datanode.write;

import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.plan.WriteAction.Waiting;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Updates, deletes or locks the rows that a scan found.
///
/// Under READ COMMITTED, a row that has changed since the snapshot makes the statement start again:
/// at the same snapshot and with that row as it is now, unless the row may have gone to another shard.
/// The other rows are locked first, so that the next attempt cannot meet the same fate with them.
final class RowUpdater extends LeafWriter {
    private final WriteAction.Locator locator;
    private final Function<LeafTables.Leaf, LockRequest> lockRequests;
    private final WriteAction.@Nullable Update update;
    private final BatchBuffer taken = new BatchBuffer();
    private long rowsLeft = Long.MAX_VALUE;
    private boolean limited;
    private boolean stale;
    private boolean needsSnapshot;

    private RowUpdater(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.Locator locator,
            Function<LeafTables.Leaf, LockRequest> lockRequests,
            WriteAction.@Nullable Update update,
            Consumer<Batch> affected) {
        super(access, leaves, shardIndex, affected);
        this.locator = locator;
        this.lockRequests = lockRequests;
        this.update = update;
    }

    static RowUpdater updating(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.Update update,
            Consumer<Batch> affected) {
        return new RowUpdater(
                access,
                leaves,
                shardIndex,
                update.row(),
                leaf ->
                        new LockRequest(
                                RowEditor.lockForAssigning(
                                        leaf.definition().layout(),
                                        leaves.idsIn(leaf, update.assigned())),
                                Waiting.WAIT,
                                true,
                                access.handle().snapshot()),
                update,
                affected);
    }

    static RowUpdater deleting(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.Delete delete,
            Consumer<Batch> affected) {
        return new RowUpdater(
                access,
                leaves,
                shardIndex,
                delete.row(),
                _ ->
                        new LockRequest(
                                RowLock.UPDATE, Waiting.WAIT, true, access.handle().snapshot()),
                null,
                affected);
    }

    static RowUpdater locking(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.LockRows lock,
            long limit,
            Consumer<Batch> affected) {
        LockRequest request =
                new LockRequest(
                        lock.strength(),
                        lock.waiting(),
                        false,
                        access.handle().snapshot(),
                        lock.waiting() == Waiting.SKIP_LOCKED
                                ? access.openTransactions()
                                : List.of());
        RowUpdater changer =
                new RowUpdater(
                        access, leaves, shardIndex, lock.row(), _ -> request, null, affected);
        changer.rowsLeft = limit;
        changer.limited = limit != Long.MAX_VALUE;
        return changer;
    }

    @Override
    boolean checks(LeafTables.Leaf leaf, IndexLayout index) {
        return update != null && index.reads(leaves.idsIn(leaf, update.assigned()));
    }

    /// Works through stretches of rows that lie in one leaf, which keeps their order.
    @Override
    public boolean accept(Batch batch) {
        for (int from = 0; from < batch.size() && rowsLeft > 0; ) {
            long leaf = leafOf(batch, from);
            int to = from + 1;
            while (to < batch.size() && to - from < rowsLeft && leafOf(batch, to) == leaf) {
                to++;
            }
            if (leaf == 0) {
                affected.accept(taken.keep(batch, Rows.range(from, to), to - from));
                rowsLeft -= to - from;
            } else {
                change(leaves.leaf(leaf), batch, from, to);
            }
            from = to;
        }
        return rowsLeft > 0;
    }

    /// Zero for the null side of an outer join.
    private long leafOf(Batch batch, int row) {
        if (batch.column(locator.rowId()).isNull(row)) {
            return 0;
        }
        return locator.partition() == null
                ? leaves.root().oid()
                : ((LongVector) batch.column(locator.partition())).values()[row];
    }

    private void change(LeafTables.Leaf leaf, Batch batch, int from, int to) {
        RowEditor editor = editor(leaf);
        LockResult[] claims = claim(leaf, batch, from, to);
        int[] rows = new int[claims.length];
        int count = 0;
        for (int i = 0; i < claims.length; i++) {
            stale |= claims[i].isOutdated();
            needsSnapshot |= claims[i] == LockResult.STALE;
            if (claims[i] == LockResult.TAKEN) {
                rows[count++] = from + i;
            } else if (claims[i] == LockResult.SKIPPED && locator.repeated() != null) {
                throw locator.repeated().toError();
            }
        }
        if (stale && (limited || access.handle().repeatable())) {
            throw outdated();
        }
        if (!stale && count > 0) {
            Batch changed = taken.keep(batch, rows, count);
            affected.accept(update == null ? changed : replace(update, editor, leaf, changed));
            rowsLeft -= count;
        }
    }

    private LockResult[] claim(LeafTables.Leaf leaf, Batch batch, int from, int to) {
        RowEditor editor = editor(leaf);
        long[] ids =
                Arrays.copyOfRange(((LongVector) batch.column(locator.rowId())).values(), from, to);
        LockRequest request = lockRequests.apply(leaf);
        if (update == null || request.strength() != RowLock.UPDATE) {
            return editor.claim(ids, ids.length, request);
        }
        Batch newRows = batch.select(update.newRow()).select(leaf.positions());
        RowLock[] strengths =
                new KeyChanges(editor.layout())
                        .locksFor(
                                editor.own(),
                                ids,
                                new BatchBuffer().keep(newRows, Rows.range(from, to), to - from));
        return editor.claim(ids, ids.length, row -> request.as(strengths[row]));
    }

    /// Returns the rows, with what the store adds to them.
    private Batch replace(
            WriteAction.Update action, RowEditor editor, LeafTables.Leaf leaf, Batch changed) {
        Batch newRows = changed.select(action.newRow());
        leaves.requireWithinBounds(newRows);
        editor.append(
                newRows.select(leaf.positions()).withColumns(changed.column(locator.rowId())));
        return action.outputs().contains(WriteAction.PARTITION)
                ? withPartitions(changed, newRows)
                : changed;
    }

    private SqlError outdated() {
        return needsSnapshot
                ? Violations.concurrentUpdate(access.handle())
                : SqlError.of(
                        SqlState.RECHECK_ROWS,
                        "could not serialize access due to concurrent update");
    }

    @Override
    public void finish() {
        if (stale) {
            throw outdated();
        }
        super.finish();
    }
}
