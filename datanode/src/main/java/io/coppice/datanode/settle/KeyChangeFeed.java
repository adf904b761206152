package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.cluster.shard.KeyMessages.Edit;
import io.coppice.cluster.shard.KeyMessages.Entries;
import io.coppice.cluster.shard.KeyMessages.LeafKey;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Tells key tables what has become of the rows in one group.
///
/// A statement inside the one that is settled may have changed a row again, and has then dealt with the
/// entries as it found them. So a version that has died since stands for whatever its row is now.
final class KeyChangeFeed {
    /// More rows than these are likely to need every group, and are not sent by way of the coordinator.
    private static final int FEW_ROWS = 256;

    private record Channel(long keyTable, Edit edit) {}

    private final ShardMessenger peers;
    private final GroupAccess access;
    private final Map<Channel, EntryBatcher> batchers = new LinkedHashMap<>();
    private final List<Entries> unsent = new ArrayList<>();

    KeyChangeFeed(ShardMessenger peers) {
        this.peers = peers;
        access = peers.access();
    }

    KeyMessages.Unsent follow(KeyMessages.FollowRows request) {
        List<LeafKey> keys = Lists.filter(request.keys(), key -> hasWritten(key.table()));
        if (Lists.any(keys, this::lacksGroups) && hasManyRows(keys)) {
            return new KeyMessages.Unsent(List.of(), true);
        }
        for (LeafKey key : keys) {
            EntryMaker maker = EntryMaker.of(access, key);
            forEachStep(
                    key,
                    request.removing()
                            ? step -> removeOld(maker, step)
                            : step -> addNew(maker, step));
        }
        batchers.values().forEach(EntryBatcher::flush);
        return new KeyMessages.Unsent(unsent, false);
    }

    void fill(KeyMessages.FillEntries request) {
        for (LeafKey key : request.keys()) {
            EntryMaker maker = EntryMaker.of(access, key);
            maker.leaf().shards().values().forEach(shard -> fill(maker, shard));
        }
        batchers.values().forEach(EntryBatcher::flush);
    }

    private void fill(EntryMaker maker, Shard shard) {
        try (SnapshotView view = SnapshotView.latest(access, shard)) {
            maker.forEachEntry(shard, KeyShard.versionsIn(view), batcher(maker, Edit.FILL)::add);
        }
    }

    private boolean hasWritten(long table) {
        return Lists.any(
                access.definition(table).shards().values(),
                shard -> access.findWrites(shard) != null);
    }

    private boolean lacksGroups(LeafKey key) {
        List<Integer> groups = access.definition(key.table()).table().distribution().groups();
        return !access.handle().joined().keySet().containsAll(groups);
    }

    private boolean hasManyRows(List<LeafKey> keys) {
        LongAdder rows = new LongAdder();
        Consumer<ShardDelta> count =
                step ->
                        rows.add(
                                step.added().limit(FEW_ROWS).count()
                                        + step.changedIds().limit(FEW_ROWS).count());
        keys.forEach(key -> forEachStep(key, count));
        return rows.sum() >= FEW_ROWS;
    }

    private void forEachStep(LeafKey key, Consumer<ShardDelta> work) {
        ShardDelta.forEachShard(access, key.table(), List.of(access.statement()), work);
    }

    private void removeOld(EntryMaker maker, ShardDelta step) {
        EntryBatcher batcher = batcher(maker, Edit.REMOVE);
        Shard shard = step.writes().shard();
        Stream<ShardDelta.Change> lost = step.changes().filter(change -> !survives(change));
        maker.forEachEntry(shard, lost.map(ShardDelta.Change::before), batcher::add);
        forEachRekeyed(maker, step, true, batcher::add);
        maker.forEachEntry(shard, step.current(step.added().filter(Version::isDead)), batcher::add);
    }

    private void addNew(EntryMaker maker, ShardDelta step) {
        EntryBatcher batcher =
                batcher(maker, maker.index().isUnique() ? Edit.ADD : Edit.ADD_UNCHECKED);
        Stream<Version> fresh =
                step.added()
                        .filter(
                                version ->
                                        version.isDead()
                                                || isInsertedWithoutEntry(maker, step, version));
        maker.forEachEntry(step.writes().shard(), step.current(fresh), batcher::add);
        forEachRekeyed(maker, step, false, batcher::add);
    }

    private boolean isInsertedWithoutEntry(EntryMaker maker, ShardDelta step, Version version) {
        ShardWrites writes = step.writes();
        return !writes.wasChangedBy(access.statement(), version.id())
                && !writes.hasKept(maker.index().oid(), access.statement(), version.id());
    }

    /// Whether the row is still in the shard, as the statement has left it.
    private static boolean survives(ShardDelta.Change change) {
        return change.after() != null && !change.after().isDead();
    }

    /// Hands on the old or the new entries of the updated rows whose entries differ.
    private static void forEachRekeyed(
            EntryMaker maker, ShardDelta step, boolean old, Consumer<@Nullable Object[]> action) {
        Shard shard = step.writes().shard();
        ShardDelta.inBatches(
                step.changes().filter(KeyChangeFeed::survives),
                Batch.TARGET_ROWS,
                changes -> {
                    var before =
                            maker.entriesOf(shard, Lists.map(changes, ShardDelta.Change::before));
                    var after =
                            maker.entriesOf(
                                    shard,
                                    Lists.map(changes, change -> requireNonNull(change.after())));
                    for (int row = 0; row < changes.size(); row++) {
                        @Nullable Object[] entry = (old ? before : after).get(row);
                        if (entry != null && !Arrays.equals(before.get(row), after.get(row))) {
                            action.accept(entry);
                        }
                    }
                });
    }

    private EntryBatcher batcher(EntryMaker maker, Edit edit) {
        KeyTable keyTable = maker.keyTable();
        BiConsumer<Integer, Batch> output =
                (shard, rows) -> send(keyTable, new Entries(edit, keyTable.oid(), shard, rows));
        return batchers.computeIfAbsent(
                new Channel(keyTable.oid(), edit), _ -> new EntryBatcher(keyTable, output));
    }

    private void send(KeyTable keyTable, Entries entries) {
        PeerMessages.Target target = peers.target(keyTable.table(), entries.shardIndex());
        if (access.handle().joined().containsKey(target.group())) {
            peers.call(
                    target, new KeyMessages.EditEntries(target.group(), access.handle(), entries));
        } else {
            unsent.add(entries);
        }
    }
}
