package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.write.LeafTables;
import io.coppice.datanode.write.RowLocation;
import io.coppice.datanode.write.ShardUpserts;
import io.coppice.datanode.write.UpsertStore;
import io.coppice.datanode.write.Writers;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.transport.Done;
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
                peers.call(home, new PeerMessages.ProposeRow(home, clause, row, true, reserved))
                        .outcome();
        if (outcome instanceof Inserted(long id)) {
            free.forEach(key -> reserve(key, home.shardIndex(), id));
        }
        return requireNonNull(outcome);
    }

    /// Null if no row is in the way. The key is then noted as free, unless its entry is for a row that this
    /// statement has changed or cannot reach. That is left to the end of the statement.
    private @Nullable Outcome lockHolder(
            Arbiter arbiter, @Nullable Object[] key, Batch row, List<FreeKey> free) {
        RowLocation tried = null;
        while (true) {
            RowLocation holder = arbiter.locator().await(key);
            if (holder == null) {
                free.add(new FreeKey(arbiter.maker(), key));
                return null;
            }
            if (holder.equals(tried) || !arbiter.locator().isWithin(holder.table())) {
                return null;
            }
            PeerMessages.Target target = targetOf(holder);
            Outcome outcome =
                    peers.call(
                                    target,
                                    new PeerMessages.ProposeRow(
                                            target, clause, row, false, List.of()))
                            .outcome();
            if (outcome != null) {
                return outcome;
            }
            tried = holder;
        }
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

    static PeerMessages.Proposal answer(GroupAccess access, PeerMessages.ProposeRow request) {
        PeerMessages.Target target = request.target();
        try (ShardUpserts store = storeAt(access, target, request.clause())) {
            Outcome outcome =
                    request.inserts()
                            ? store.insertOrLock(target.table(), request.row())
                            : store.lock(target.table(), request.row());
            if (outcome instanceof Inserted(long id)) {
                Shard shard = access.definition(target.table()).shardAt(target.shardIndex());
                ShardWrites own = access.transaction().writesTo(shard);
                request.reserved().forEach(index -> own.noteKept(index, access.statement(), id));
            }
            return new PeerMessages.Proposal(outcome);
        }
    }

    static Done answer(GroupAccess access, PeerMessages.ReplaceRow request) {
        PeerMessages.Target target = request.target();
        try (ShardUpserts store = storeAt(access, target, request.clause())) {
            store.replace(
                    new RowLocation(target.table(), target.shardIndex(), request.id()),
                    request.row());
        }
        return Done.DONE;
    }

    private static ShardUpserts storeAt(
            GroupAccess access, PeerMessages.Target target, Clause clause) {
        LeafTables leaves = new LeafTables(access, access.definition(clause.table()));
        return new ShardUpserts(access, leaves, target.shardIndex(), clause);
    }
}
