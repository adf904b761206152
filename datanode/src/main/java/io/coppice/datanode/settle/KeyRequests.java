package io.coppice.datanode.settle;

import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.datanode.access.IndexRead;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.read.IndexScan;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.LongVector;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Answers what coordinators and other groups ask about global keys.
///
/// @param groups finds one that this node leads
public record KeyRequests(Transport transport, IntFunction<GroupAccess.Host> groups) {
    public void answerAll() {
        answer(
                KeyMessages.FollowRows.class,
                request -> feed(request.group(), request.transaction()).follow(request));
        answer(KeyMessages.FillEntries.class, this::fill);
        answer(KeyMessages.EditEntries.class, this::edit);
        answer(KeyMessages.PurgeEntries.class, this::purge);
        answer(KeyMessages.LocateRows.class, this::locate);
        answer(
                KeyMessages.DigestEntries.class,
                request ->
                        KeyAudit.digest(reader(request.group(), request.transaction()), request));
        answerPeers();
    }

    private void answerPeers() {
        transport.handle(PeerMessages.FindKeys.class, this::find);
        transport.handle(
                PeerMessages.CheckEntries.class,
                request ->
                        keyShard(request.target())
                                .checkUnique(request.entries(), request.defers()));
        transport.handle(
                PeerMessages.ProposeRow.class,
                request -> upserts(request.target()).propose(request));
        transport.handle(
                PeerMessages.LockHolder.class,
                request -> upserts(request.target()).lockHolder(request));
        transport.handle(
                PeerMessages.ReplaceRow.class,
                request -> upserts(request.target()).replace(request));
    }

    private Done fill(KeyMessages.FillEntries request) {
        feed(request.group(), request.transaction()).fill(request);
        return Done.DONE;
    }

    private Done edit(KeyMessages.EditEntries request) {
        KeyMessages.Entries entries = request.entries();
        GroupAccess access = writer(request.group(), request.transaction());
        GroupAccess step = entries.edit() == KeyMessages.Edit.RESERVE ? access : access.nextStep();
        new KeyShard(step, entries.keyTable(), entries.shardIndex())
                .apply(entries.edit(), entries.rows());
        return Done.DONE;
    }

    private Done purge(KeyMessages.PurgeEntries request) {
        GroupAccess step = writer(request.group(), request.transaction()).nextStep();
        TableVersion keyTable = step.definition(request.keyTable());
        for (Shard shard : keyTable.shards().values()) {
            new KeyShard(step, request.keyTable(), keyTable.indexOf(shard))
                    .purge(request.partitions());
        }
        return Done.DONE;
    }

    private PeerMessages.Holders find(PeerMessages.FindKeys request) {
        KeyShard shard = keyShard(request.target());
        return new PeerMessages.Holders(
                request.awaits()
                        ? shard.awaitHolder(request.keys())
                        : shard.holders(request.keys()));
    }

    private KeyMessages.ShardIndexes locate(KeyMessages.LocateRows request) {
        GroupAccess access = reader(request.group(), request.transaction());
        KeyTable keyTable = new KeyTable(access.definition(request.keyTable(), false).table());
        List<@Nullable Object> key = new ArrayList<>();
        request.key().forEach(part -> key.add(part.value()));
        IndexRead read =
                new IndexRead(
                        keyTable.index().oid(),
                        List.of(new IndexRead.Range(key, null, null)),
                        IndexLookup.Order.ANY);
        int position = keyTable.positionOf(KeyTable.Location.SHARD_INDEX);
        List<Integer> indexes = new ArrayList<>(1);
        BatchSink collect =
                rows -> {
                    long[] values = ((LongVector) rows.column(0)).values();
                    Arrays.stream(values, 0, rows.size())
                            .forEach(index -> indexes.add((int) index));
                    return true;
                };
        new IndexScan(access, request.keyTable(), request.shardIndex(), read, RowCondition.ANY)
                .run(List.of(keyTable.table().columns().get(position).stored()), collect);
        return new KeyMessages.ShardIndexes(indexes);
    }

    private KeyChangeFeed feed(int group, TransactionHandle handle) {
        return new KeyChangeFeed(new ShardMessenger(transport, writer(group, handle)));
    }

    private UpsertRequests upserts(PeerMessages.Target target) {
        return new UpsertRequests(writer(target), target);
    }

    private KeyShard keyShard(PeerMessages.Target target) {
        return new KeyShard(writer(target), target.table(), target.shardIndex());
    }

    private GroupAccess writer(PeerMessages.Target target) {
        return writer(target.group(), target.transaction());
    }

    private GroupAccess writer(int group, TransactionHandle handle) {
        return new GroupAccess(groups.apply(group), handle, null);
    }

    /// It waits only for commits, and its transaction need not have joined.
    private GroupAccess reader(int group, TransactionHandle handle) {
        return new GroupAccess(groups.apply(group), handle, new Cancellation());
    }

    private <R, Q extends Request<R>> void answer(Class<Q> type, Function<Q, R> handler) {
        transport.handle(type, LeadershipErrors.reporting(handler));
    }
}
