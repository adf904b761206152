package io.coppice.datanode.read;

import io.coppice.datanode.access.IndexRead;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.StoredRow;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/// Reads the rows that an index finds in one shard.
public final class IndexScan {
    /// Batches start small, so that a LIMIT fetches few rows, and double from there.
    private static final int FIRST_BATCH_ROWS = 16;

    /// A scan in order that stops within batches of this size has read only the start of its range.
    private static final int LAST_BATCH_RECORDED_ALONE = 256;

    /// Rows are decoded fastest in the order in which they are stored.
    private static final Comparator<Version> STORAGE_ORDER =
            Comparator.comparingLong(IndexScan::fileOf)
                    .thenComparingInt(
                            version -> version instanceof StoredRow stored ? stored.position() : 0);

    private final GroupAccess access;
    private final RowCondition condition;

    private final Shard shard;
    private final IndexLayout index;
    private final IndexRead read;
    private final List<KeyRange> ranges;
    private final boolean wholeKeys;
    private boolean recordedAll;

    public IndexScan(
            GroupAccess access,
            TableRef table,
            int shardIndex,
            IndexRead read,
            RowCondition condition) {
        TableVersion definition = access.definition(table, false);
        this.access = access;

        this.read = read;
        this.condition = condition;
        shard = definition.shardAt(shardIndex);
        index = definition.layout().btree(read.index());
        wholeKeys =
                !Lists.any(
                        read.ranges(),
                        range -> range.prefix().size() != index.format().parts().size());
        ranges = index.format().rangesOf(read);
    }

    /// @return false if the sink wanted no more
    public boolean run(List<StoredColumn> columns, BatchSink sink) {
        if (read.order() == IndexLookup.Order.ANY || ranges.size() != 1 || wholeKeys) {
            recordAll(columns);
        }
        if (!read.skipsLocked()
                || ranges.size() != 1
                || wholeKeys
                || access.handle().catchesUp()
                || access.recordsReads()) {
            return awaitAndRead(ranges, columns, sink);
        }
        BypassedCommits commits = new BypassedCommits(index, ranges.getFirst(), isBackward());
        CommitOverlap overlap = new CommitOverlap(index, ranges);
        access.awaitCommitsInSnapshot(
                shard, commit -> !commits.tryBypass(commit) && overlap.mayExistWith(commit));
        return read(commits.ahead(), commits::spare, columns, sink)
                && (commits.rest().isEmpty() || awaitAndRead(commits.rest(), columns, sink));
    }

    private boolean awaitAndRead(List<KeyRange> keys, List<StoredColumn> columns, BatchSink sink) {
        access.awaitCommitsInSnapshot(shard, new CommitOverlap(index, keys)::mayExistWith);
        return read(keys, _ -> true, columns, sink);
    }

    private boolean read(
            List<KeyRange> keys,
            Predicate<Version> wanted,
            List<StoredColumn> columns,
            BatchSink sink) {
        RowFetcher fetcher = new RowFetcher(columns);
        List<Version> found = new ArrayList<>();
        BooleanSupplier emit =
                () -> {
                    access.cancellation().check();
                    access.requireSnapshot(shard);
                    if (read.order() == IndexLookup.Order.ANY) {
                        found.sort(STORAGE_ORDER);
                    }
                    return sink.accept(fetcher.fetch(found));
                };
        try (SnapshotView view = SnapshotView.of(access, shard, columns)) {
            if (findsOneRowAtMost()) {
                Version only = view.find(index, keys.getFirst());
                return only == null || (found.add(only) && emit.getAsBoolean());
            }
            int batchRows = FIRST_BATCH_ROWS;
            for (KeyRange range : isBackward() ? keys.reversed() : keys) {
                for (KeyCursor cursor = view.cursor(index, range, read.order()); cursor.next(); ) {
                    Version version = cursor.version();
                    if (wanted.test(version) && found.add(version) && found.size() == batchRows) {
                        recordThrough(cursor, batchRows, columns);
                        if (!emit.getAsBoolean()) {
                            return false;
                        }
                        found.clear();
                        batchRows = Math.min(Batch.TARGET_ROWS, batchRows * 2);
                    }
                }
            }
            recordAll(columns);
            return found.isEmpty() || emit.getAsBoolean();
        }
    }

    private void recordAll(List<StoredColumn> columns) {
        if (access.recordsReads() && !recordedAll) {
            recordedAll = true;
            access.noteRead(shard, ShardRead.ofIndex(index, ranges, columns, condition));
        }
    }

    /// Call it before the rows up to the cursor's are shown.
    private void recordThrough(KeyCursor cursor, int batchRows, List<StoredColumn> columns) {
        if (batchRows > LAST_BATCH_RECORDED_ALONE) {
            recordAll(columns);
        }
        if (access.recordsReads() && !recordedAll) {
            KeyRange whole = ranges.getFirst();
            KeyRange start =
                    isBackward()
                            ? new KeyRange(cursor.key().clone(), whole.high(), false)
                            : new KeyRange(whole.low(), KeyRange.after(cursor.key()), false);
            access.noteRead(shard, ShardRead.ofIndex(index, List.of(start), columns, condition));
        }
    }

    private boolean isBackward() {
        return read.order() == IndexLookup.Order.BACKWARD;
    }

    /// An old snapshot may see a key twice: once in a row that is since gone, and once in its own.
    private boolean findsOneRowAtMost() {
        return wholeKeys
                && read.ranges().size() == 1
                && !ranges.isEmpty()
                && index.index().isUnique()
                && !access.handle().repeatable();
    }

    private static long fileOf(Version version) {
        return version instanceof StoredRow stored ? stored.run().file().name() : 0;
    }
}
