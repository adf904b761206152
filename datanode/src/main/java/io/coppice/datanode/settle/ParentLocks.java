package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowEditor;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/// Locks the rows of one shard that keys refer to, in whichever partitions they lie.
record ParentLocks(GroupAccess access, int shardIndex) {
    /// Returns the number of the first key that no row has, or -1.
    static int lock(GroupAccess access, PeerMessages.LockParents request) {
        PeerMessages.Target target = request.target();
        BitSet found =
                new ParentLocks(access, target.shardIndex())
                        .lock(access.definition(target.table()), request.index(), request.keys());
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
            rows.matches().forEach(match -> found.set(match.key()));
        }
        return found;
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
            if (partition.isPresent()) {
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
