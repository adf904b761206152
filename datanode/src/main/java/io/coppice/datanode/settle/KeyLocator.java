package io.coppice.datanode.settle;

import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.write.RowLocation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Finds rows by a global key, as constraints must see them.
///
/// @param table whose rows count. Its key table may have those of other partitions too
record KeyLocator(ShardMessenger peers, Table table, KeyTable keyTable) {
    KeyLocator(ShardMessenger peers, Table table, GlobalKey key) {
        this(peers, table, new KeyTable(peers.access().definition(key.keyTable()).table()));
    }

    /// The rows that have some of the keys, by the numbers of those.
    ///
    /// @param keys whose first columns are those of the index
    Map<Integer, RowLocation> locate(Batch keys, BitSet wanted) {
        Map<Integer, List<Integer>> byShard =
                wanted.stream()
                        .boxed()
                        .collect(Collectors.groupingBy(key -> keyTable.shardOf(keys.row(key))));
        Map<Integer, RowLocation> found = new TreeMap<>();
        byShard.forEach(
                (shard, numbers) -> {
                    for (PeerMessages.Holder holder : ask(shard, rowsOf(keys, numbers), false)) {
                        found.put(numbers.get(holder.key()), holder.row());
                    }
                });
        found.values().removeIf(row -> !isWithin(row.table()));
        return found;
    }

    /// The row that has a key, in whichever partition, once those who are adding or removing it have ended.
    @Nullable RowLocation await(@Nullable Object[] key) {
        Batch one = Batch.ofRows(keyTable.keyTypes(), Collections.singletonList(key));
        List<PeerMessages.Holder> holders = ask(keyTable.shardOf(key), one, true);
        return holders.isEmpty() ? null : holders.getFirst().row();
    }

    private List<PeerMessages.Holder> ask(int shard, Batch keys, boolean awaits) {
        PeerMessages.Target target = peers.target(keyTable.table(), shard);
        return peers.call(target, new PeerMessages.FindKeys(target, keys, awaits)).holders();
    }

    /// Whether a statement on the table reaches the rows of a leaf.
    boolean isWithin(long leaf) {
        if (leaf == table.oid()) {
            return true;
        }
        Long parent = peers.access().definition(leaf).table().parent();
        return parent != null
                && !peers.access().definition(parent).table().isDetaching(leaf)
                && isWithin(parent);
    }

    static Batch rowsOf(Batch all, List<Integer> numbers) {
        int[] rows = numbers.stream().mapToInt(number -> number).toArray();
        return new BatchBuffer().keep(all, rows, rows.length);
    }
}
