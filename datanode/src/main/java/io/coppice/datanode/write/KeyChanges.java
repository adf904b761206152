package io.coppice.datanode.write;

import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.types.Values;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Tells whether a row's keys change: its columns that a foreign key could refer to. An update that
/// leaves them as they are gets along with FOR KEY SHARE.
final class KeyChanges {
    private final TableLayout layout;
    private final List<StoredColumn> keys;
    private final RowFetcher fetcher;

    KeyChanges(TableLayout layout) {
        this.layout = layout;
        keys =
                layout.btrees().stream()
                        .filter(index -> index.index().isUnique() && index.isPlain())
                        .flatMap(index -> index.inputs().stream())
                        .distinct()
                        .toList();
        fetcher = new RowFetcher(keys);
    }

    boolean between(Version before, Version after) {
        return differ(fetcher.fetch(before), fetcher.fetch(after));
    }

    /// The lock that each row needs for getting new values.
    ///
    /// @param newRows with the table's columns
    RowLock[] locksFor(ShardWrites own, long[] ids, Batch newRows) {
        Batch newKeys = newRows.select(Lists.map(keys, key -> layout.table().positionOf(key.id())));
        RowLock[] locks = new RowLock[ids.length];
        try (RowSet mine = own.rows().acquire();
                RowSet committed = own.shard().rows().acquire()) {
            for (int row = 0; row < ids.length; row++) {
                Version ownVersion = mine.live(ids[row]);
                Version old = ownVersion != null ? ownVersion : committed.live(ids[row]);
                boolean changes = old == null || differ(fetcher.fetch(old), newKeys.row(row));
                locks[row] = changes ? RowLock.UPDATE : RowLock.NO_KEY_UPDATE;
            }
        }
        return locks;
    }

    private boolean differ(@Nullable Object[] before, @Nullable Object[] after) {
        return IntStream.range(0, keys.size())
                .anyMatch(
                        i -> Values.compareNullsLast(keys.get(i).type(), before[i], after[i]) != 0);
    }
}
