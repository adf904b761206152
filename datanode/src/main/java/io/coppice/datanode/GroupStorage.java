package io.coppice.datanode;

import io.coppice.cluster.commit.TransactionId;
import io.coppice.datanode.access.IndexRead;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.group.ReplicaGroups;
import io.coppice.datanode.read.IndexScan;
import io.coppice.datanode.read.PinnedShard;
import io.coppice.datanode.settle.GlobalUpserts;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.validate.ReadValidator;
import io.coppice.datanode.write.UnlockedRows;
import io.coppice.datanode.write.Writers;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.prune.ColumnFacts;
import io.coppice.engine.vector.BatchSink;
import io.coppice.transport.Transport;
import java.util.List;
import java.util.function.Predicate;

/// Gives fragments the shards of the groups that this node leads.
record GroupStorage(Transport transport, ReplicaGroups groups) implements Storage {
    @Override
    public boolean tryJoin(int group, TransactionId transaction) {
        try {
            groups.get(group).join(transaction);
            return true;
        } catch (SqlError e) {
            if (e.state() == SqlState.NOT_LEADER
                    || e.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public ShardView pin(
            Storage.Site site,
            TableRef table,
            List<StoredColumn> columns,
            RowCondition condition,
            Predicate<ColumnFacts> mayMatch) {
        return new PinnedShard(
                access(site), table, site.shardIndex(), columns, condition, mayMatch);
    }

    @Override
    public Selector unlocked(Storage.Site site, WriteAction.LockRows lock) {
        return new UnlockedRows(access(site), site.shardIndex(), lock);
    }

    @Override
    public boolean lookup(
            Storage.Site site,
            TableRef table,
            IndexRead read,
            List<StoredColumn> columns,
            RowCondition condition,
            BatchSink sink) {
        return new IndexScan(access(site), table, site.shardIndex(), read, condition)
                .run(columns, sink);
    }

    @Override
    public ShardWriter write(
            Storage.Site site, WriteAction action, Storage.Compiler compiler, BatchSink output) {
        if (action instanceof WriteAction.Insert insert && insert.spansShards()) {
            return GlobalUpserts.start(transport, access(site), insert, compiler, output);
        }
        return Writers.start(access(site), site.shardIndex(), action, compiler, output);
    }

    @Override
    public void checkReads(Site site) {
        if (site.transaction().serializable()) {
            ReadValidator.failEarly(groups.get(site.group()), site.transaction());
        }
    }

    private GroupAccess access(Storage.Site site) {
        return new GroupAccess(groups.get(site.group()), site.transaction(), site.cancellation());
    }
}
