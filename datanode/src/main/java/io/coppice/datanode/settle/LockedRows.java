package io.coppice.datanode.settle;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.datanode.write.LockRequest;
import io.coppice.datanode.write.RowEditor;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The live rows that have certain keys, locked so that they stay that way.
///
/// @param view keeps the versions readable
record LockedRows(SnapshotView view, List<Match> matches) implements AutoCloseable {
    /// @param key the number of the key that it has
    record Match(int key, Version version, boolean committed) {}

    /// Looks again after each wait, until the rows that it finds were all locked before it looked.
    ///
    /// @param keys whose first columns are those of the index
    static LockedRows find(
            GroupAccess access, RowEditor editor, IndexLayout index, Batch keys, RowLock strength) {
        Shard shard = editor.own().shard();
        @Nullable KeyRange[] ranges = new KeyRange[keys.size()];
        for (int key = 0; key < ranges.length; key++) {
            KeyRange range = rangeOf(index, keys, key);
            ranges[key] = range;
            if (range != null && access.recordsReads()) {
                access.noteGuardedRead(shard, ShardRead.ofKeys(index, range));
            }
        }
        while (true) {
            long commits = shard.commits();
            SnapshotView view = SnapshotView.latest(access, shard);
            try {
                List<Match> matches = matches(view, index, ranges);
                long[] unlocked =
                        matches.stream()
                                .filter(Match::committed)
                                .mapToLong(match -> match.version().id())
                                .filter(id -> !editor.own().holds(id, strength))
                                .toArray();
                editor.claim(unlocked, unlocked.length, LockRequest.latest(strength, false));
                // A commit that is applied meanwhile may hide a row's old version before its new
                // one shows.
                boolean undisturbed = shard.exclusively(shard::commits) == commits;
                if (undisturbed
                        || shard.exclusively(
                                () ->
                                        isComplete(
                                                access, editor, index, ranges, strength,
                                                matches))) {
                    return new LockedRows(view, matches);
                }
            } catch (RuntimeException | Error e) {
                view.close();
                throw e;
            }
            view.close();
        }
    }

    private static boolean isComplete(
            GroupAccess access,
            RowEditor editor,
            IndexLayout index,
            @Nullable KeyRange[] ranges,
            RowLock strength,
            List<Match> found) {
        try (SnapshotView view = SnapshotView.applied(access, editor.own().shard())) {
            return idsOf(matches(view, index, ranges), strength).equals(idsOf(found, strength));
        }
    }

    /// Under KEY SHARE a row may get new versions, of which only the key matters.
    private static Set<List<Long>> idsOf(List<Match> matches, RowLock strength) {
        return matches.stream()
                .map(
                        match ->
                                List.of(
                                        (long) match.key(),
                                        match.version().id(),
                                        strength == RowLock.KEY_SHARE ? 0 : match.version().born()))
                .collect(Collectors.toSet());
    }

    private static List<Match> matches(
            SnapshotView view, IndexLayout index, @Nullable KeyRange[] ranges) {
        List<Match> matches = new ArrayList<>();
        for (int key = 0; key < ranges.length; key++) {
            KeyRange range = ranges[key];
            if (range == null) {
                continue;
            }
            for (SnapshotView.Layer layer : view.layers()) {
                for (KeyCursor cursor : layer.cursors(index, range, false)) {
                    while (cursor.next()) {
                        boolean committed = layer.equals(view.layers().getFirst());
                        matches.add(new Match(key, cursor.version(), committed));
                    }
                }
            }
        }
        return matches;
    }

    /// Null if a part of the key is.
    private static @Nullable KeyRange rangeOf(IndexLayout index, Batch keys, int key) {
        @Nullable Object[] values = Arrays.copyOf(keys.row(key), index.format().parts().size());
        return Arrays.asList(values).contains(null)
                ? null
                : KeyRange.only(index.format().encode(values));
    }

    @Override
    public void close() {
        view.close();
    }
}
