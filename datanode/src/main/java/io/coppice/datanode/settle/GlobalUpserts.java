package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.write.LeafTables;
import io.coppice.datanode.write.RowLocation;
import io.coppice.datanode.write.UpsertStore;
import io.coppice.datanode.write.Writers;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Finds and changes the rows in the way of ON CONFLICT on whichever shards they lie, where a global key is an
/// arbiter. One task takes all the statement's rows, so that the first with a key is the one that gets it.
public final class GlobalUpserts implements UpsertStore {
    private record Arbiter(EntryMaker maker, KeyLocator locator) {}

    /// A key that no row has.
    private record FreeKey(EntryMaker maker, @Nullable Object[] values) {}

    private final ShardMessenger peers;
    private final LeafTables leaves;
    private final Clause clause;
    private final Map<Long, List<Arbiter>> arbitersByLeaf = new HashMap<>();

    private volatile boolean closed;

    private GlobalUpserts(ShardMessenger peers, LeafTables leaves, Clause clause) {
        this.peers = peers;
        this.leaves = leaves;
        this.clause = clause;
    }

    public static ShardWriter start(
            Transport transport,
            GroupAccess access,
            WriteAction.Insert insert,
            Storage.Compiler compiler,
            BatchSink output) {
        LeafTables leaves = new LeafTables(access, access.definition(insert.table(), true));
        Clause clause = Clause.of(insert.table().id(), requireNonNull(insert.onConflict()));
        GlobalUpserts store =
                new GlobalUpserts(new ShardMessenger(transport, access), leaves, clause);
        access.cancellation().onCancel(_ -> Thread.startVirtualThread(store::interrupt));
        return Writers.upsert(leaves, store, insert, compiler, output);
    }

    @Override
    public Outcome insertOrLock(Batch proposed) {
        LeafTables.Leaf leaf = leaves.leaf(leaves.leafFor(proposed, 0));
        Batch row = proposed.select(Lists.range(0, leaves.root().columns().size()));
        List<FreeKey> free = new ArrayList<>();
        for (Arbiter arbiter :
                arbitersByLeaf.computeIfAbsent(leaf.table().oid(), _ -> arbitersOf(leaf))) {
            @Nullable Object[] key = arbiter.maker().keyOf(row.select(leaf.positions()));
            Outcome conflict = key == null ? null : lockHolder(arbiter, key, row, free);
            if (conflict != null) {
                return conflict;
            }
        }
        PeerMessages.Target home = peers.target(leaf.table(), shardOf(row));
        List<Long> reserved = Lists.map(free, key -> key.maker().index().oid());
        Outcome outcome =
                peers.call(home, new PeerMessages.ProposeRow(home, clause, row, reserved))
                        .outcome();
        if (outcome instanceof Inserted(long id)) {
            free.forEach(key -> reserve(key, home.shardIndex(), id));
        }
        return requireNonNull(outcome);
    }

    /// Null if no row is in the way. The key is then noted as free, unless it has an entry for a row that the
    /// transaction has changed or the statement cannot reach. That is left to the end of the statement.
    private @Nullable Outcome lockHolder(
            Arbiter arbiter, @Nullable Object[] key, Batch row, List<FreeKey> free) {
        RowLocation tried = null;
        RowLocation holder = arbiter.locator().await(key);
        while (holder != null
                && !holder.equals(tried)
                && arbiter.locator().isWithin(holder.table())) {
            Outcome outcome = lockAt(targetOf(holder), arbiter, row);
            if (outcome != null) {
                return outcome;
            }
            tried = holder;
            holder = arbiter.locator().await(key);
        }
        if (holder == null) {
            free.add(new FreeKey(arbiter.maker(), key));
        }
        return holder != null || peers.access().handle().overlaps()
                ? lockAnywhere(arbiter, row)
                : null;
    }

    /// For the rows whose entries are not up to date.
    private @Nullable Outcome lockAnywhere(Arbiter arbiter, Batch row) {
        Outcome outcome = null;
        for (int shard = 0;
                outcome == null && shard < leaves.root().distribution().shardCount();
                shard++) {
            outcome = lockAt(peers.target(leaves.root(), shard), arbiter, row);
        }
        return outcome;
    }

    private @Nullable Outcome lockAt(PeerMessages.Target target, Arbiter arbiter, Batch row) {
        long keyTable = arbiter.maker().keyTable().oid();
        return peers.call(target, new PeerMessages.LockHolder(target, clause, keyTable, row))
                .outcome();
    }

    private void reserve(FreeKey key, int shardIndex, long id) {
        KeyTable keyTable = key.maker().keyTable();
        BiConsumer<Integer, Batch> send =
                (shard, rows) -> {
                    PeerMessages.Target target = peers.target(keyTable.table(), shard);
                    var entries =
                            new KeyMessages.Entries(
                                    KeyMessages.Edit.RESERVE, keyTable.oid(), shard, rows);
                    peers.call(
                            target,
                            new KeyMessages.EditEntries(
                                    target.group(), target.transaction(), entries));
                };
        EntryBatcher batcher = new EntryBatcher(keyTable, send);
        batcher.add(key.maker().entry(key.values(), shardIndex, id));
        batcher.flush();
    }

    @Override
    public void replace(RowLocation row, Batch values) {
        PeerMessages.Target target = targetOf(row);
        peers.call(target, new PeerMessages.ReplaceRow(target, clause, row.id(), values));
    }

    private PeerMessages.Target targetOf(RowLocation row) {
        return peers.target(leaves.leaf(row.table()).table(), row.shardIndex());
    }

    private int shardOf(Batch row) {
        return ShardMessenger.shardsOf(leaves.root(), row)[0];
    }

    private List<Arbiter> arbitersOf(LeafTables.Leaf leaf) {
        GroupAccess access = peers.access();
        return leaf.table().enforcedKeys().stream()
                .filter(key -> clause.isArbiter(access, leaf.table().index(key.index())))
                .map(
                        key ->
                                new Arbiter(
                                        new EntryMaker(access, leaf.definition(), key),
                                        new KeyLocator(peers, leaves.root(), key)))
                .toList();
    }

    @Override
    public void close() {
        closed = true;
    }

    /// Its requests wait apart from the task, and would not notice that it is cancelled.
    private void interrupt() {
        if (!closed) {
            peers.interruptAll();
        }
    }
}
