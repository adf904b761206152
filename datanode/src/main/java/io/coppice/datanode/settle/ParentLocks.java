package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowEditor;
import io.coppice.datanode.write.Violations;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Locks the rows of one shard that keys refer to, in whichever partitions they lie.
///
/// @param atSnapshot whether a row must be in the snapshot too. PostgreSQL asks that under REPEATABLE READ, but
///     not of a partitioned table
record ParentLocks(GroupAccess access, int shardIndex, boolean atSnapshot) {
    /// Has a shard lock them, and returns the numbers of the keys that it has found.
    ///
    /// @param referenced the table that the foreign key names, of which the target may be a partition
    static BitSet ask(
            ShardMessenger peers,
            Table referenced,
            PeerMessages.Target target,
            long index,
            Batch keys) {
        boolean atSnapshot =
                peers.access().handle().repeatable() && referenced.partitioning() == null;
        PeerMessages.LockParents request =
                new PeerMessages.LockParents(target, index, keys, atSnapshot);
        return BitSet.valueOf(peers.call(target, request).bits());
    }

    static PeerMessages.Found lock(GroupAccess access, PeerMessages.LockParents request) {
        PeerMessages.Target target = request.target();
        BitSet found =
                new ParentLocks(access, target.shardIndex(), request.atSnapshot())
                        .lock(access.definition(target.table()), request.index(), request.keys());
        return new PeerMessages.Found(found.toLongArray());
    }

    private BitSet lock(TableVersion parent, long index, Batch keys) {
        return parent.table().partitioning() == null
                ? lockInLeaf(parent, index, keys)
                : lockInPartitions(parent.table(), index, keys);
    }

    private BitSet lockInLeaf(TableVersion parent, long index, Batch keys) {
        BitSet found = new BitSet();
        try (RowEditor editor =
                        new RowEditor(access, parent, parent.shardAt(shardIndex), _ -> false);
                LockedRows rows =
                        LockedRows.find(
                                access,
                                editor,
                                parent.layout().btree(index),
                                keys,
                                WriteAction.RowLock.KEY_SHARE)) {
            for (LockedRows.Match match : rows.matches()) {
                found.set(
                        match.key(),
                        !atSnapshot || isInSnapshot(match, rows, editor.own().shard()));
            }
            if (access.handle().repeatable() && found.cardinality() < keys.size()) {
                requireNeverSeen(
                        rows,
                        parent.layout().btree(index),
                        keys.row(found.nextClearBit(0)),
                        editor.own());
            }
        }
        return found;
    }

    private boolean isInSnapshot(LockedRows.Match match, LockedRows rows, Shard shard) {
        long snapshot = access.handle().snapshot();
        if (!match.committed() || match.version().born() <= snapshot) {
            return true;
        }
        access.requireSnapshot(shard);
        return rows.view().layers().getFirst().rows().visible(match.version().id(), snapshot)
                != null;
    }

    /// A parent that another transaction has taken away since the snapshot is a conflict, not a violation.
    private void requireNeverSeen(
            LockedRows rows, IndexLayout index, @Nullable Object[] key, ShardWrites own) {
        @Nullable Object[] values = Arrays.copyOf(key, index.format().parts().size());
        if (Arrays.asList(values).contains(null)) {
            return;
        }
        KeyRange range = KeyRange.only(index.format().encode(values));
        Predicate<Version> seen =
                version ->
                        version.isVisibleAt(access.handle().snapshot())
                                && !own.deleted().contains(version.id());
        if (rows.view().layers().getFirst().rows().find(index, range, seen) != null) {
            throw Violations.concurrentUpdate(access.handle());
        }
    }

    private BitSet lockInPartitions(Table parent, long index, Batch keys) {
        BitSet found = new BitSet();
        byPartition(parent, index, keys)
                .forEach(
                        (oid, numbers) -> {
                            TableVersion partition = access.definition(oid);
                            long part = partition.table().partOf(index).orElseThrow().oid();
                            lock(partition, part, KeyLocator.rowsOf(keys, numbers)).stream()
                                    .map(numbers::get)
                                    .forEach(found::set);
                        });
        return found;
    }

    /// The numbers of the keys that each partition could have.
    private static Map<Long, List<Integer>> byPartition(Table parent, long index, Batch keys) {
        List<Integer> indexed = parent.index(index).leadingColumnIds();
        List<Integer> deciding =
                Lists.map(requireNonNull(parent.partitioning()).columnIds(), indexed::indexOf);
        Map<Long, List<Integer>> numbers = new TreeMap<>();
        if (deciding.contains(-1)) {
            parent.partitionIds().forEach(oid -> numbers.put(oid, Lists.range(0, keys.size())));
        } else {
            PartitionFinder finder = new PartitionFinder(parent);
            Batch partitionKeys = keys.select(deciding);
            for (int key : Lists.range(0, keys.size())) {
                finder.find(partitionKeys.row(key))
                        .ifPresent(
                                oid ->
                                        numbers.computeIfAbsent(oid, _ -> new ArrayList<>())
                                                .add(key));
            }
        }
        numbers.keySet().removeIf(parent::isDetaching);
        return numbers;
    }
}
