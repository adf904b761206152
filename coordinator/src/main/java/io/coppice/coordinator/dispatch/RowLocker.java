package io.coppice.coordinator.dispatch;

import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.RowConsumer;
import io.coppice.engine.exec.Task;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.NonEmptySink;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a [PlanNode.LockInTurn]. It asks for no more rows at a time than are still wanted, and where it
/// may have to wait, for none that lies behind the one it waits for.
final class RowLocker implements BatchSink {
    private final PlanNode.LockInTurn node;
    private final StatementScope scope;
    private final NonEmptySink output;
    private final List<SortKey> tieKeys;
    private final boolean limited;
    private long rowsLeft;
    private long rowsSeen;
    private @Nullable Batch lastRow;
    private @Nullable SqlError restart;

    private RowLocker(
            PlanNode.LockInTurn node, StatementScope scope, BatchSink sink, Bindings bindings) {
        this.node = node;
        this.scope = scope;
        output = new NonEmptySink(sink);
        tieKeys = Lists.map(node.tieColumns(), SortKey::ascending);
        rowsLeft = countOf(node.limit(), bindings);
        limited = rowsLeft != Long.MAX_VALUE;
    }

    /// @return false if the sink wanted no more
    static boolean produce(
            PlanNode.LockInTurn node, StatementScope scope, BatchSink sink, Task task) {
        RowLocker locker = new RowLocker(node, scope, sink, task.bindings());
        task.produce(node.input(), RowConsumer.serial(task.paced(locker)));
        if (locker.restart != null) {
            throw locker.restart;
        }
        if (locker.rowsLeft > 0 && locker.rowsSeen >= countOf(node.cutOff(), task.bindings())) {
            throw SqlError.of(
                    SqlState.RESTART_STATEMENT,
                    "could not serialize access because others locked all the rows found");
        }
        return locker.output.wantsMore();
    }

    private static long countOf(Expr count, Bindings bindings) {
        return bindings.value(count) instanceof Long value ? value : Long.MAX_VALUE;
    }

    @Override
    public boolean accept(Batch batch) {
        rowsSeen += batch.size();
        for (int from = 0; from < batch.size(); ) {
            int count = (int) Math.min(batch.size() - from, wantedAt(batch, from));
            if (count <= 0 || (limited && restart != null)) {
                return false;
            }
            Batch rows = new BatchBuffer().keep(batch, Rows.range(from, from + count), count);
            for (PlanNode.LockInTurn.Target target : node.targets()) {
                rows = lock(target, rows);
            }
            give(rows);
            from += count;
        }
        return rowsLeft > 0 || !tieKeys.isEmpty();
    }

    /// With several tables, all of one row's locks come before any of the next one's.
    private long wantedAt(Batch batch, int row) {
        if (rowsLeft > 0) {
            return node.targets().size() > 1 ? 1 : rowsLeft;
        }
        return lastRow != null && VectorOrder.compare(tieKeys, lastRow, 0, batch, row) == 0 ? 1 : 0;
    }

    private void give(Batch rows) {
        if (restart != null || rows.size() == 0) {
            return;
        }
        rowsLeft -= rows.size();
        if (!tieKeys.isEmpty()) {
            lastRow = new BatchBuffer().gather(rows, new int[] {rows.size() - 1}, 1).copy();
        }
        output.accept(rows);
    }

    /// The rows that are not to be skipped.
    private Batch lock(PlanNode.LockInTurn.Target target, Batch rows) {
        int[] shards =
                target.key() < 0 || rows.size() == 0
                        ? new int[rows.size()]
                        : new ShardRouter(target.hash(), target.groups().size())
                                .shardsOf(rows.select(List.of(target.key())));
        BitSet taken = new BitSet();
        Rows.PartitionSink ask =
                (shard, some) -> {
                    for (int place : lockOn(shard, target, rows, some)) {
                        taken.set(some[place]);
                    }
                };
        if (target.lock().waiting() == WriteAction.Waiting.WAIT) {
            byStretch(shards, rows.size(), ask);
        } else {
            Rows.byPartition(Arrays.copyOf(shards, rows.size()), target.groups().size(), ask);
        }
        return new BatchBuffer().keep(rows, taken.stream().toArray(), taken.cardinality());
    }

    private static void byStretch(int[] shards, int count, Rows.PartitionSink sink) {
        int from = 0;
        for (int to = 1; to <= count; to++) {
            if (to == count || shards[to] != shards[from]) {
                sink.accept(shards[from], Rows.range(from, to));
                from = to;
            }
        }
    }

    /// After a changed row it goes on locking, so that the next attempt cannot meet the same fate with the others.
    private List<Integer> lockOn(
            int shard, PlanNode.LockInTurn.Target target, Batch rows, int[] some) {
        WriteAction.Locator row = target.lock().row();
        List<Integer> columns =
                row.partition() == null
                        ? List.of(row.rowId())
                        : List.of(row.rowId(), row.partition());
        WriteAction.LockRows action =
                new WriteAction.LockRows(
                        target.lock().table(),
                        row.renumbered(columns::indexOf),
                        target.lock().strength(),
                        target.lock().waiting(),
                        null,
                        List.of(columns.size()));
        Batch addresses = new BatchBuffer().keep(rows.select(columns), some, some.length);
        try {
            return scope.lockRows(target.groups().get(shard), shard, action, addresses);
        } catch (SqlError error) {
            if (!error.state().restartsStatement()) {
                throw error;
            }
            restart = restart == null || restart.state() == SqlState.RECHECK_ROWS ? error : restart;
            return List.of();
        }
    }
}
