package io.coppice.datanode.read;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import java.util.List;
import java.util.function.Predicate;

/// Tells whether a commit under way could change what a read of some ranges of an index finds. For one thread.
final class CommitOverlap {
    /// Above this many ranges or deleted rows, waiting for the commit is cheaper than comparing them.
    private static final int MAX_COMPARED = 16;

    private final IndexLayout index;
    private final List<KeyRange> ranges;

    CommitOverlap(IndexLayout index, List<KeyRange> ranges) {
        this.index = index;
        this.ranges = ranges;
    }

    boolean mayExistWith(ShardWrites commit) {
        if (ranges.size() > MAX_COMPARED) {
            return true;
        }
        try (RowSet added = commit.rows().tryAcquire();
                RowSet committed = commit.shard().rows().acquire()) {
            return added == null
                    || Lists.any(ranges, range -> added.find(index, range, _ -> true) != null)
                    || removesAny(commit.deleted(), committed);
        }
    }

    private boolean removesAny(RowIds deleted, RowSet committed) {
        long[] some = deleted.lowest(MAX_COMPARED + 1);
        if (some.length > MAX_COMPARED) {
            Predicate<Version> isDeleted =
                    version -> !version.isDead() && deleted.contains(version.id());
            return Lists.any(
                    ranges,
                    range -> !range.single() || committed.find(index, range, isDeleted) != null);
        }
        for (long id : some) {
            Version live = committed.live(id);
            if (live == null || isInRanges(live)) {
                return true;
            }
        }
        return false;
    }

    private boolean isInRanges(Version version) {
        byte[] key =
                new IndexKeyEncoder(index)
                        .keyIfAnyOf(new RowFetcher(index.inputs()).fetch(version));
        return key != null && Lists.any(ranges, range -> range.contains(key));
    }
}
