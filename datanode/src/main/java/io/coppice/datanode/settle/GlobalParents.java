package io.coppice.datanode.settle;

import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.write.RowLocation;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Locks the rows that keys refer to, where the referenced key is global.
final class GlobalParents {
    private record Place(long table, int shardIndex) {}

    private final ShardMessenger peers;
    private final Table parent;
    private final GlobalKey key;
    private final KeyLocator locator;

    GlobalParents(ShardMessenger peers, Table parent, GlobalKey key) {
        this.peers = peers;
        this.parent = parent;
        this.key = key;
        locator = new KeyLocator(peers, parent, key);
    }

    /// Returns the number of the first key that no row has, or -1.
    ///
    /// It is the row that is locked and not its entry, since writers take them in that order. A row that moves
    /// meanwhile is looked up again.
    int lock(Batch keys) {
        BitSet missing = new BitSet();
        missing.set(0, keys.size());
        Map<Integer, RowLocation> tried = new HashMap<>();
        while (!missing.isEmpty()) {
            Map<Integer, RowLocation> rows = locator.locate(keys, missing);
            rows.entrySet().removeAll(tried.entrySet());
            if (rows.isEmpty()) {
                break;
            }
            tried.putAll(rows);
            byPlace(rows)
                    .forEach(
                            (place, numbers) ->
                                    lockAt(place, keys, numbers).forEach(missing::clear));
        }
        return missing.stream()
                .filter(number -> !lockAnywhere(KeyLocator.rowsOf(keys, List.of(number))))
                .findFirst()
                .orElse(-1);
    }

    private static Map<Place, List<Integer>> byPlace(Map<Integer, RowLocation> rows) {
        Map<Place, List<Integer>> numbers = new LinkedHashMap<>();
        rows.forEach(
                (number, row) ->
                        numbers.computeIfAbsent(
                                        new Place(row.table(), row.shardIndex()),
                                        _ -> new ArrayList<>())
                                .add(number));
        return numbers;
    }

    /// Returns the numbers of the keys that it has found.
    private IntStream lockAt(Place place, Batch keys, List<Integer> numbers) {
        Table leaf = peers.access().definition(place.table()).table();
        long index = leaf.globalKeyIn(key.keyTable()).orElseThrow().index();
        PeerMessages.Target target = peers.target(leaf, place.shardIndex());
        return ParentLocks.ask(peers, parent, target, index, KeyLocator.rowsOf(keys, numbers))
                .stream()
                .map(numbers::get);
    }

    /// A row has no entry until its statement is settled, and only a shard knows what a snapshot has seen there.
    private boolean lockAnywhere(Batch one) {
        return IntStream.range(0, parent.distribution().shardCount())
                .mapToObj(shard -> peers.target(parent, shard))
                .anyMatch(
                        target -> ParentLocks.ask(peers, parent, target, key.index(), one).get(0));
    }
}
