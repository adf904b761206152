package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.write.LeafTables;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.transport.Address;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.util.List;
import java.util.function.BiConsumer;

/// Sends rows and keys to the shards that they concern. The coordinator has joined the transaction to
/// their groups beforehand.
record ShardMessenger(Transport transport, GroupAccess access) {
    /// A reference table is reached at its designated copy.
    PeerMessages.Target target(Table table, int shardIndex) {
        return targetIn(table.distribution().groups().get(shardIndex), table, shardIndex);
    }

    PeerMessages.Target targetIn(int group, Table table, int shardIndex) {
        return new PeerMessages.Target(group, access.handle(), table.oid(), shardIndex);
    }

    <R> R call(PeerMessages.Target target, Request<R> request) {
        access.cancellation().check();
        return transport.call(
                requireNonNull(access.handle().joined().get(target.group()), "a joined group"),
                request);
    }

    /// Ends the lock waits of the statement's requests in every group.
    void interruptAll() {
        access.handle().joined().forEach(this::interrupt);
    }

    private void interrupt(int group, Address leader) {
        try {
            transport.call(
                    leader,
                    new ShardMessages.Interrupt(group, access.handle().id(), access.statement()));
        } catch (SqlError _) {
            // A group that has lost the transaction has ended its waits too.
        }
    }

    /// Gives each shard the keys that its rows could have.
    ///
    /// @param columnIds the columns of `table` that the first columns of `keys` stand for
    void route(
            Table table,
            List<Integer> columnIds,
            Batch keys,
            BiConsumer<PeerMessages.Target, Batch> action) {
        if (table.distribution() instanceof Distribution.Hashed hashed
                && columnIds.contains(hashed.columnId())) {
            int[] shards =
                    shardsOf(
                            table,
                            hashed,
                            keys.column(columnIds.indexOf(hashed.columnId())),
                            keys.size());
            LeafTables.split(
                    keys,
                    row -> shards[row],
                    (shard, some) -> action.accept(target(table, Math.toIntExact(shard)), some));
        } else {
            for (int shard = 0; shard < table.distribution().shardCount(); shard++) {
                action.accept(target(table, shard), keys);
            }
        }
    }

    /// The shard index of each row, which starts with the table's columns.
    static int[] shardsOf(Table table, Batch rows) {
        return table.distribution() instanceof Distribution.Hashed hashed
                ? shardsOf(
                        table,
                        hashed,
                        rows.column(table.positionOf(hashed.columnId())),
                        rows.size())
                : new int[rows.size()];
    }

    private static int[] shardsOf(Table table, Distribution.Hashed hashed, Vector keys, int count) {
        return new ShardRouter(hashed.hash(), hashed.shardCount())
                .shardsOf(new Batch(count, keys.withType(table.column(hashed.columnId()).type())));
    }
}
