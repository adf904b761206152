package io.coppice.datanode.write;

import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.shard.Visit;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.plan.WriteAction.Waiting;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Updates, deletes or locks the rows that a scan found.
///
/// Under READ COMMITTED, a row that has changed since the snapshot makes the statement start again.
/// The other rows are locked first, so that the next attempt cannot meet the same fate with them.
final class Changer extends LeafWriter {
    private final WriteAction.Locator locator;
    private final Function<Leaves.Leaf, RowEditor.Wish> wishes;
    private final WriteAction.@Nullable Update update;
    private final BatchBuffer taken = new BatchBuffer();
    private long rowsLeft = Long.MAX_VALUE;
    private boolean limited;
    private boolean stale;

    private Changer(
            Visit visit,
            Leaves leaves,
            int shardIndex,
            WriteAction.Locator locator,
            Function<Leaves.Leaf, RowEditor.Wish> wishes,
            WriteAction.@Nullable Update update,
            Consumer<Batch> affected) {
        super(visit, leaves, shardIndex, affected);
        this.locator = locator;
        this.wishes = wishes;
        this.update = update;
    }

    static Changer updating(
            Visit visit,
            Leaves leaves,
            int shardIndex,
            WriteAction.Update update,
            Consumer<Batch> affected) {
        return new Changer(
                visit,
                leaves,
                shardIndex,
                update.row(),
                leaf ->
                        new RowEditor.Wish(
                                RowEditor.lockForAssigning(
                                        leaf.definition().layout(),
                                        leaves.idsIn(leaf, update.assigned())),
                                Waiting.WAIT,
                                true,
                                visit.handle().snapshot()),
                update,
                affected);
    }

    static Changer deleting(
            Visit visit,
            Leaves leaves,
            int shardIndex,
            WriteAction.Delete delete,
            Consumer<Batch> affected) {
        return new Changer(
                visit,
                leaves,
                shardIndex,
                delete.row(),
                _ ->
                        new RowEditor.Wish(
                                RowLock.UPDATE, Waiting.WAIT, true, visit.handle().snapshot()),
                null,
                affected);
    }

    static Changer locking(
            Visit visit,
            Leaves leaves,
            int shardIndex,
            WriteAction.LockRows lock,
            long limit,
            Consumer<Batch> affected) {
        Changer changer =
                new Changer(
                        visit,
                        leaves,
                        shardIndex,
                        lock.row(),
                        _ ->
                                new RowEditor.Wish(
                                        lock.strength(),
                                        lock.waiting(),
                                        false,
                                        visit.handle().snapshot()),
                        null,
                        affected);
        changer.rowsLeft = limit;
        changer.limited = limit != Long.MAX_VALUE;
        return changer;
    }

    @Override
    boolean checks(Leaves.Leaf leaf, IndexLayout index) {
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

    private void change(Leaves.Leaf leaf, Batch batch, int from, int to) {
        RowEditor editor = editor(leaf);
        long[] ids =
                Arrays.copyOfRange(((LongVector) batch.column(locator.rowId())).values(), from, to);
        RowEditor.Claim[] claims = editor.claim(ids, ids.length, wishes.apply(leaf));
        int[] rows = new int[ids.length];
        int count = 0;
        for (int i = 0; i < claims.length; i++) {
            stale |= claims[i] == RowEditor.Claim.STALE;
            if (claims[i] == RowEditor.Claim.TAKEN) {
                rows[count++] = from + i;
            }
        }
        if (stale && (limited || visit.handle().repeatable())) {
            throw Violations.concurrentUpdate(visit.handle());
        }
        if (!stale && count > 0) {
            Batch changed = taken.keep(batch, rows, count);
            if (update != null) {
                Batch newRows = changed.select(update.newRow());
                leaves.requireWithinBounds(newRows);
                editor.append(
                        newRows.select(leaf.positions())
                                .withColumns(changed.column(locator.rowId())));
            }
            affected.accept(changed);
            rowsLeft -= count;
        }
    }

    @Override
    public void finish() {
        if (stale) {
            throw Violations.concurrentUpdate(visit.handle());
        }
        super.finish();
    }
}
