package io.coppice.datanode.write;

import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Tells whether a row's keys change: its columns that a foreign key could refer to. An update that
/// leaves them as they are gets along with FOR KEY SHARE.
final class KeyChanges {
    private final TableLayout layout;
    private final List<StoredColumn> keys;
    private final List<SortKey> order;
    private final RowFetcher fetcher;

    KeyChanges(TableLayout layout) {
        this.layout = layout;
        keys =
                layout.btrees().stream()
                        .filter(index -> index.index().isUnique() && index.isPlain())
                        .flatMap(index -> index.inputs().stream())
                        .distinct()
                        .toList();
        order = Lists.generate(keys.size(), SortKey::ascending);
        fetcher = new RowFetcher(keys);
    }

    boolean between(Version before, Version after) {
        Batch both = fetcher.fetch(List.of(before, after));
        return VectorOrder.compare(order, both, 0, both, 1) != 0;
    }

    /// The lock that each row needs for getting new values.
    ///
    /// @param newRows with the table's columns
    RowLock[] locksFor(ShardWrites own, long[] ids, Batch newRows) {
        Batch newKeys = newRows.select(Lists.map(keys, key -> layout.table().positionOf(key.id())));
        RowLock[] locks = new RowLock[ids.length];
        Arrays.fill(locks, RowLock.UPDATE);
        try (RowSet mine = own.rows().acquire();
                RowSet committed = own.shard().rows().acquire()) {
            List<Version> versions = new ArrayList<>();
            int[] rows = new int[ids.length];
            for (int row = 0; row < ids.length; row++) {
                Version ownVersion = mine.live(ids[row]);
                Version old = ownVersion != null ? ownVersion : committed.live(ids[row]);
                if (old != null) {
                    rows[versions.size()] = row;
                    versions.add(old);
                }
            }
            Batch oldKeys = fetcher.fetch(versions);
            for (int i = 0; i < versions.size(); i++) {
                if (VectorOrder.compare(order, oldKeys, i, newKeys, rows[i]) == 0) {
                    locks[rows[i]] = RowLock.NO_KEY_UPDATE;
                }
            }
        }
        return locks;
    }
}
