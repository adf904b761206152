package io.coppice.datanode.index;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.inverted.TokenQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.roaringbitmap.FastAggregation;
import org.roaringbitmap.RoaringBitmap;

/// The [PostingEntries] in an [IndexStore]. They name rows by position, so they come and go with their segment.
public final class PostingStore {
    private final IndexStore store;
    private final NativeStore database;

    PostingStore(IndexStore store, NativeStore database) {
        this.store = store;
        this.database = database;
    }

    public void add(PostingEntries entries) {
        store.add(entries);
    }

    /// The positions in a segment of the rows that have such a token.
    public RoaringBitmap rowsWith(Keyspace space, long segment, TokenQuery.Has token) {
        EntryRange range = space.entries(PostingEntries.keysOf(segment, token));
        List<byte[]> lists = store.read(range, false, Integer.MAX_VALUE, true);
        return lists.size() == 1
                ? PostingEntries.rowsOf(lists.getFirst())
                : FastAggregation.or(lists.stream().map(PostingEntries::rowsOf).iterator());
    }

    /// How many of these are not here, or have other rows.
    public int countMissing(PostingEntries entries) {
        BitSet missing = new BitSet();
        database.runBlocking(
                rocks -> {
                    for (int rank = 0; rank < entries.lists().count(); rank++) {
                        byte[] stored = rocks.get(entries.entry(rank));
                        missing.set(rank, !Arrays.equals(stored, entries.value(rank)));
                    }
                });
        return missing.cardinality();
    }

    /// Removes the entries of all other segments, also those that a crash has left without a marker.
    public void keepOnly(Keyspace space, Set<Long> segments) {
        List<EntryRange> unused = new ArrayList<>();
        EntryRange rest = space.entries(PostingEntries.ALL);
        for (List<byte[]> next = store.read(rest, false, 1);
                !next.isEmpty();
                next = store.read(rest, false, 1)) {
            long segment = PostingEntries.segmentOf(next.getFirst());
            KeyRange keys = PostingEntries.keysOf(segment);
            if (!segments.contains(segment)) {
                unused.add(space.entries(keys));
            }
            rest = rest.from(space.entries(keys).high(), false);
        }
        if (!unused.isEmpty()) {
            store.removeRanges(unused);
        }
    }
}
