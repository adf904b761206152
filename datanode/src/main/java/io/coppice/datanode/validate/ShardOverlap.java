package io.coppice.datanode.validate;

import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// Compares a transaction's reads of one shard with what others have written there. For one thread.
///
/// A write matters if a read takes in the row's old version or its new one, unless the read cannot tell them apart.
final class ShardOverlap {
    /// Whether a version that a read takes in changes its result.
    private interface Judge {
        boolean matters(ReadMatcher read, Version version);
    }

    private final Shard shard;
    private final List<ReadMatcher> byIndex;
    private final List<ReadMatcher> scans;

    ShardOverlap(Shard shard, List<ShardRead> reads) {
        this.shard = shard;
        List<ReadMatcher> all =
                Lists.map(
                        reads,
                        read -> new ReadMatcher(isStillIndexed(read) ? read : read.withoutIndex()));
        byIndex = Lists.filter(all, ReadMatcher::hasIndex);
        scans = Lists.filter(all, read -> !read.hasIndex());
    }

    private boolean isStillIndexed(ShardRead read) {
        return read.index() != null && shard.layout().needsDerived(read.index().oid());
    }

    /// With the applied commits after one timestamp and up to another.
    boolean existsWithCommits(long after, long upTo) {
        // Taking the shard lets a commit that is being applied finish.
        if (shard.exclusively(shard::newestCommit) <= after) {
            return false;
        }
        Judge judge =
                (read, version) ->
                        shard.exclusively(
                                () ->
                                        !isAlikeAt(after, read, version)
                                                || !isAlikeAt(upTo, read, version));
        try (RowSet rows = shard.rows().tryAcquire()) {
            return rows == null
                    || inRanges(rows, after, version -> version.changedBetween(after, upTo), judge)
                    || inScans(() -> rows.changedBetween(after, upTo), judge);
        }
    }

    private boolean isAlikeAt(long stamp, ReadMatcher read, Version version) {
        return !shard.rows().isClosed()
                && read.areAlike(version, shard.rows().current().visible(version.id(), stamp));
    }

    /// With a commit under way. If that is applied meanwhile the answer may be wrong, so ask [#existsWithCommits] afterwards.
    ///
    /// @param added its new rows
    boolean existsWith(ShardWrites commit, RowSet added) {
        try (RowSet committed = shard.rows().tryAcquire()) {
            if (committed == null) {
                return true;
            }
            RowIds deleted = commit.deleted();
            Predicate<Version> isLive = version -> !version.isDead();
            Judge judge =
                    (read, version) ->
                            !read.areAlike(committed.live(version.id()), added.live(version.id()));
            return inRanges(added, KeyCursor.BEFORE_ALL_DEATHS, isLive, judge)
                    || (!deleted.isEmpty()
                            && inRanges(
                                    committed,
                                    shard.newestCommit(),
                                    isLive.and(version -> deleted.contains(version.id())),
                                    judge))
                    || inScans(
                            () ->
                                    Stream.concat(
                                            added.versions().filter(isLive),
                                            liveAmong(deleted, committed)),
                            judge);
        }
    }

    private static Stream<Version> liveAmong(RowIds ids, RowSet rows) {
        return ids.stream().boxed().flatMap(id -> Stream.ofNullable(rows.live(id)));
    }

    private boolean inRanges(RowSet rows, long stamp, Predicate<Version> written, Judge judge) {
        return Lists.any(
                byIndex,
                read ->
                        read.anyInRanges(
                                rows, stamp, written, batch -> matters(read, batch, judge)));
    }

    private boolean inScans(Supplier<Stream<Version>> written, Judge judge) {
        return !scans.isEmpty()
                && written.get()
                        .gather(Gatherers.windowFixed(Batch.TARGET_ROWS))
                        .anyMatch(batch -> Lists.any(scans, read -> matters(read, batch, judge)));
    }

    private static boolean matters(ReadMatcher read, List<Version> versions, Judge judge) {
        return Lists.any(read.matching(versions), version -> judge.matters(read, version));
    }
}
