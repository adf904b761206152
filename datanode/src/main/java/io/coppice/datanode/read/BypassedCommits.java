package io.coppice.datanode.read;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.ShardWrites;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The commits under way that a scan under SKIP LOCKED does not wait for. For one thread.
///
/// A row that such a commit removes is gone if it succeeds and locked until then, so the scan passes over it
/// either way. Only a key that it adds matters, and the scan waits when it gets there.
///
///     range:  [ ahead ............ )[ first added key ... rest )
final class BypassedCommits {
    private final IndexLayout index;
    private final KeyRange range;
    private final boolean backward;
    private final List<RowIds> removed = new ArrayList<>();

    /// Where the keys that are [#ahead] end.
    private byte[] boundary;

    BypassedCommits(IndexLayout index, KeyRange range, boolean backward) {
        this.index = index;
        this.range = range;
        this.backward = backward;
        boundary = backward ? range.low() : range.high();
    }

    /// Returns false for one that must be waited for, since its locks must not seem to outlast its end.
    boolean tryBypass(ShardWrites commit) {
        try (RowSet added = commit.rows().tryAcquire()) {
            if (added == null || commit.transaction().mayBeAcknowledged()) {
                return false;
            }
            for (KeyCursor keys :
                    added.cursors(index, range, backward, KeyCursor.BEFORE_ALL_DEATHS)) {
                if (keys.next()) {
                    stopBefore(keys.key());
                }
            }
        }
        removed.add(commit.deleted());
        return true;
    }

    private void stopBefore(byte[] key) {
        byte[] edge = backward ? KeyRange.after(key) : key;
        int order = Arrays.compareUnsigned(edge, boundary);
        if (backward ? order > 0 : order < 0) {
            boundary = edge;
        }
    }

    boolean spare(Version version) {
        for (RowIds ids : removed) {
            if (ids.contains(version.id())) {
                return false;
            }
        }
        return true;
    }

    /// The start of the range, to which none of them adds a key; or nothing.
    List<KeyRange> ahead() {
        return backward ? between(boundary, range.high()) : between(range.low(), boundary);
    }

    List<KeyRange> rest() {
        return backward ? between(range.low(), boundary) : between(boundary, range.high());
    }

    private static List<KeyRange> between(byte[] low, byte[] high) {
        return Arrays.compareUnsigned(low, high) < 0
                ? List.of(new KeyRange(low, high, false))
                : List.of();
    }
}
