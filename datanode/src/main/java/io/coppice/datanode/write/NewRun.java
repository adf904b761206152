package io.coppice.datanode.write;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.ShardIndexes;
import io.coppice.datanode.rows.SharedKeys;
import io.coppice.datanode.rows.StoredRow;
import io.coppice.datanode.shard.ShardWrites;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A segment that a statement has written, on its way into the transaction's rows. All the work
/// that grows with its size is done before the shard is taken.
final class NewRun implements AutoCloseable {
    private final ShardWrites own;
    private final Run run;
    private final UniqueKeys uniqueKeys;
    private final Map<IndexLayout, SharedKeys> unchecked = new LinkedHashMap<>();

    /// Takes over the caller's hold on the run's file.
    NewRun(ShardWrites own, Run run) {
        this.own = own;
        this.run = run;
        uniqueKeys = new UniqueKeys(own);
    }

    /// Gives an index the run's entries, unless the run repeats a key that must be unique.
    UniqueKeys.@Nullable KeyConflict index(IndexLayout index, boolean unique) {
        ShardIndexes indexes = ShardIndexes.of(own.shard().key(), run);
        if (index.isInverted()) {
            indexes.addPostings(index, run);
            return null;
        }
        SortedKeys keys = new IndexKeyEncoder(index).keysOf(run.segment(), true);
        if (!unique) {
            indexes.add(index, run, keys);
            return null;
        }
        for (int rank = 1; rank < keys.count(); rank++) {
            if (keys.repeats(rank) && index.mustBeUnique(keys.key(rank))) {
                return conflict(
                        index, keys, rank, new UniqueKeys.Taken(rowAt(keys, rank - 1), false));
            }
        }
        unchecked.put(index, indexes.addUnique(index, run, keys, () -> uniqueKeys.prepare(index)));
        return null;
    }

    /// Adds the run, unless another row has one of its keys. Call it while the shard is held exclusively.
    UniqueKeys.@Nullable KeyConflict tryToAdd() {
        for (Map.Entry<IndexLayout, SharedKeys> keys : unchecked.entrySet()) {
            UniqueKeys.KeyConflict clash = firstConflict(keys.getKey(), keys.getValue());
            if (clash != null) {
                return clash;
            }
        }
        own.rows().add(run);
        return null;
    }

    private UniqueKeys.@Nullable KeyConflict firstConflict(IndexLayout index, SharedKeys shared) {
        SortedKeys keys = shared.keys();
        // Only the runs that the store covers have been compared.
        BitSet ranks = uniqueKeys.prepare(index) ? shared.ranks() : shared.allRanks();
        markBuffered(index, keys, own.shard().rows(), ranks);
        own.shard().writers().forEach(writer -> markBuffered(index, keys, writer.rows(), ranks));
        for (int rank = ranks.nextSetBit(0); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
            UniqueKeys.KeyStatus status = uniqueKeys.test(index, keys.key(rank));
            if (!(status instanceof UniqueKeys.Free)) {
                return conflict(index, keys, rank, status);
            }
        }
        return null;
    }

    private static void markBuffered(
            IndexLayout index, SortedKeys keys, RowStore store, BitSet ranks) {
        KeyCursor buffered =
                store.current()
                        .buffer()
                        .cursor(index, KeyRange.ALL, false, KeyCursor.BEFORE_ALL_DEATHS);
        while (buffered.next()) {
            int rank = keys.find(buffered.key());
            if (rank >= 0) {
                ranks.set(rank);
            }
        }
    }

    private UniqueKeys.KeyConflict conflict(
            IndexLayout index, SortedKeys keys, int rank, UniqueKeys.KeyStatus status) {
        return new UniqueKeys.KeyConflict(index, rowAt(keys, rank), status);
    }

    private StoredRow rowAt(SortedKeys keys, int rank) {
        return new StoredRow(run, keys.position(rank));
    }

    @Override
    public void close() {
        unchecked.values().forEach(SharedKeys::close);
        run.file().release();
    }
}
