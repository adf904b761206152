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
import io.coppice.engine.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Locks the rows of one shard that keys refer to, in whichever partitions they lie.
///
/// @param atSnapshot whether a row must be in the snapshot too. PostgreSQL asks that under REPEATABLE READ, but
///     not of a partitioned table
record ParentLocks(GroupAccess access, int shardIndex, boolean atSnapshot) {
    /// Returns the number of the first key that no row has, or -1.
    static int lock(GroupAccess access, PeerMessages.LockParents request) {
        PeerMessages.Target target = request.target();
        TableVersion parent = access.definition(target.table());
        boolean atSnapshot = access.handle().repeatable() && parent.table().partitioning() == null;
        BitSet found =
                new ParentLocks(access, target.shardIndex(), atSnapshot)
                        .lock(parent, request.index(), request.keys());
        return found.cardinality() == request.keys().size() ? -1 : found.nextClearBit(0);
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
        KeyRange range = KeyRange.startingWith(index.format().encode(values));
        Predicate<Version> seen =
                version ->
                        version.isVisibleAt(access.handle().snapshot())
                                && !own.deleted().contains(version.id());
        if (rows.view().layers().getFirst().rows().find(index, range, seen) != null) {
            throw Violations.concurrentUpdate(access.handle());
        }
    }

    /// A unique index has every column of the partition key.
    private BitSet lockInPartitions(Table parent, long index, Batch keys) {
        List<Integer> indexed = parent.index(index).leadingColumnIds();
        Batch deciding =
                keys.select(
                        Lists.map(
                                requireNonNull(parent.partitioning()).columnIds(),
                                indexed::indexOf));
        PartitionFinder finder = new PartitionFinder(parent);
        Map<Long, List<Integer>> byPartition = new TreeMap<>();
        for (int key = 0; key < keys.size(); key++) {
            OptionalLong partition = finder.find(deciding.row(key));
            if (partition.isPresent() && !parent.isDetaching(partition.getAsLong())) {
                byPartition.computeIfAbsent(partition.getAsLong(), _ -> new ArrayList<>()).add(key);
            }
        }
        BitSet found = new BitSet();
        byPartition.forEach(
                (oid, numbers) -> {
                    TableVersion partition = access.definition(oid);
                    int[] rows = numbers.stream().mapToInt(number -> number).toArray();
                    Batch some = new BatchBuffer().keep(keys, rows, rows.length);
                    lock(partition, partition.table().partOf(index).orElseThrow().oid(), some)
                            .stream()
                            .forEach(key -> found.set(rows[key]));
                });
        return found;
    }
}
