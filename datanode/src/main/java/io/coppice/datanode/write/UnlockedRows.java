package io.coppice.datanode.write;

import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.HashMap;
import java.util.Map;

/// Chooses the rows that SKIP LOCKED could have now. One whose holder may have committed is soon free.
public final class UnlockedRows implements Selector {
    private final GroupAccess access;
    private final int shardIndex;
    private final WriteAction.LockRows lock;
    private final Map<Long, Shard> shardsByLeaf = new HashMap<>();

    public UnlockedRows(GroupAccess access, int shardIndex, WriteAction.LockRows lock) {
        this.access = access;
        this.shardIndex = shardIndex;
        this.lock = lock;
    }

    @Override
    public int select(Batch batch, int[] rows) {
        LongVector ids = (LongVector) batch.column(lock.row().rowId());
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            if (ids.isNull(row) || isFree(shardOf(batch, row), ids.values()[row])) {
                rows[count++] = row;
            }
        }
        return count;
    }

    private Shard shardOf(Batch batch, int row) {
        Integer partition = lock.row().partition();
        long leaf =
                partition == null
                        ? lock.table().id()
                        : ((LongVector) batch.column(partition)).values()[row];
        return shardsByLeaf.computeIfAbsent(leaf, _ -> access.definition(leaf).shardAt(shardIndex));
    }

    private boolean isFree(Shard shard, long id) {
        for (ShardWrites writer : shard.writers()) {
            OpenTransaction holder = writer.transaction();
            boolean passedOver =
                    holder.id().equals(access.handle().id())
                            ? writer.wasChangedBy(access.statement(), id)
                            : !holder.mayBeAcknowledged()
                                    && writer.holds(id, lock.strength().weakestConflict());
            if (passedOver) {
                return false;
            }
        }
        return true;
    }
}
