package io.coppice.datanode.settle;

import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowLocation;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Compares a key table with its rows by checksums, so that neither need travel.
final class KeyAudit {
    private final GroupAccess access;
    private final TableVersion definition;
    private final KeyTable keyTable;
    private long rows;
    private long entries;
    private long checksum;
    private long duplicates;

    private KeyAudit(GroupAccess access, long table) {
        this.access = access;
        definition = access.definition(table);
        keyTable = new KeyTable(definition.table());
    }

    static KeyMessages.Digest digest(GroupAccess access, KeyMessages.DigestEntries request) {
        KeyAudit audit = new KeyAudit(access, request.keyTable());
        for (KeyMessages.LeafKey key : request.keys()) {
            EntryMaker maker = EntryMaker.of(access, key);
            maker.leaf().shards().values().forEach(shard -> audit.countRows(maker, shard));
        }
        audit.definition.shards().values().forEach(audit::countEntries);
        return new KeyMessages.Digest(audit.rows, audit.entries, audit.checksum, audit.duplicates);
    }

    private void countRows(EntryMaker maker, Shard shard) {
        try (SnapshotView view = viewOf(shard)) {
            maker.forEachEntry(
                    shard,
                    KeyShard.versionsIn(view),
                    entry -> {
                        rows++;
                        checksum += hashOf(entry, keyTable.shardOf(entry));
                    });
        }
    }

    private void countEntries(Shard shard) {
        RowFetcher fetcher = new RowFetcher(definition.layout().columns());
        int shardIndex = definition.indexOf(shard);
        try (SnapshotView view = viewOf(shard)) {
            ShardDelta.inBatches(
                    KeyShard.versionsIn(view),
                    Batch.TARGET_ROWS,
                    some -> count(fetcher.fetch(some), shardIndex));
            countDuplicates(view);
        }
    }

    private void count(Batch stored, int shardIndex) {
        entries += stored.size();
        for (int row = 0; row < stored.size(); row++) {
            checksum -= hashOf(stored.row(row), shardIndex);
        }
    }

    private void countDuplicates(SnapshotView view) {
        IndexLayout index = definition.layout().btree(keyTable.index().oid());
        byte[] previous = {};
        for (KeyCursor cursor = view.cursor(index, KeyRange.ALL, IndexLookup.Order.FORWARD);
                cursor.next(); ) {
            byte[] key = cursor.key();
            duplicates += Arrays.equals(key, previous) ? 1 : 0;
            previous = key;
        }
    }

    private SnapshotView viewOf(Shard shard) {
        access.awaitCommits(shard, _ -> true);
        return SnapshotView.of(access, shard, List.of());
    }

    /// @param shardIndex the entry's own
    private long hashOf(@Nullable Object[] entry, int shardIndex) {
        RowLocation row = EntryMaker.locationIn(keyTable, entry);
        return LongStream.of(shardIndex, row.table(), row.shardIndex(), row.id())
                .reduce(
                        keyTable.hashOf(entry),
                        (hash, part) -> Hashes.ofLong(Hashes.ofLong(hash) ^ part));
    }
}
