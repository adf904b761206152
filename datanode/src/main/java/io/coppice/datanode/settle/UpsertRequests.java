package io.coppice.datanode.settle;

import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.LeafTables;
import io.coppice.datanode.write.RowLocation;
import io.coppice.datanode.write.ShardUpserts;
import io.coppice.datanode.write.UpsertStore;
import io.coppice.transport.Done;
import java.util.List;
import java.util.stream.Stream;

/// Answers what [GlobalUpserts] asks of one shard.
record UpsertRequests(GroupAccess access, PeerMessages.Target target) {
    PeerMessages.Proposal propose(PeerMessages.ProposeRow request) {
        try (ShardUpserts store = open(request.clause())) {
            UpsertStore.Outcome outcome = store.insertOrLock(target.table(), request.row());
            if (outcome instanceof UpsertStore.Inserted(long id)) {
                ShardWrites own =
                        access.transaction().writesTo(shardOf(access.definition(target.table())));
                request.reserved().forEach(index -> own.noteKept(index, access.statement(), id));
            }
            return new PeerMessages.Proposal(outcome);
        }
    }

    PeerMessages.Proposal lockHolder(PeerMessages.LockHolder request) {
        TableVersion named = access.definition(target.table());
        try (ShardUpserts store = open(request.clause())) {
            for (Table leaf :
                    named.table().partitioning() == null
                            ? List.of(named.table())
                            : writtenLeaves(named).toList()) {
                GlobalKey key = leaf.globalKeyIn(request.keyTable()).orElse(null);
                UpsertStore.Outcome outcome =
                        key == null ? null : store.lock(leaf.oid(), key.index(), request.row());
                if (outcome != null) {
                    return new PeerMessages.Proposal(outcome);
                }
            }
            return new PeerMessages.Proposal(null);
        }
    }

    Done replace(PeerMessages.ReplaceRow request) {
        try (ShardUpserts store = open(request.clause())) {
            store.replace(
                    new RowLocation(target.table(), target.shardIndex(), request.id()),
                    request.row());
        }
        return Done.DONE;
    }

    private Stream<Table> writtenLeaves(TableVersion definition) {
        Table table = definition.table();
        if (table.partitioning() != null) {
            return table.partitionIds().stream()
                    .flatMap(oid -> writtenLeaves(access.definition(oid)));
        }
        return access.findWrites(shardOf(definition)) == null ? Stream.empty() : Stream.of(table);
    }

    private Shard shardOf(TableVersion definition) {
        return definition.shardAt(target.shardIndex());
    }

    private ShardUpserts open(UpsertStore.Clause clause) {
        LeafTables leaves = new LeafTables(access, access.definition(clause.table()));
        return new ShardUpserts(access, leaves, target.shardIndex(), clause);
    }
}
