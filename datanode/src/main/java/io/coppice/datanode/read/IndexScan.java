package io.coppice.datanode.read;

import io.coppice.datanode.access.IndexRead;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.StoredRow;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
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

    /// Rows are decoded fastest in the order in which they are stored.
    private static final Comparator<Version> STORAGE_ORDER =
            Comparator.comparingLong(IndexScan::fileOf)
                    .thenComparingInt(
                            version -> version instanceof StoredRow stored ? stored.position() : 0);

    private final GroupAccess access;

    private final Shard shard;
    private final IndexLayout index;
    private final IndexRead read;
    private final List<KeyRange> ranges;
    private final boolean wholeKeys;

    public IndexScan(GroupAccess access, TableRef table, int shardIndex, IndexRead read) {
        TableVersion definition = access.definition(table, false);
        this.access = access;

        this.read = read;
        shard = definition.shardAt(shardIndex);
        index = definition.layout().btree(read.index());
        wholeKeys =
                !Lists.any(
                        read.ranges(),
                        range -> range.prefix().size() != index.format().parts().size());
        ranges = index.method().rangesOf(read);
    }

    /// @return false if the sink wanted no more
    public boolean run(List<StoredColumn> columns, BatchSink sink) {
        if (!read.skipsLocked() || ranges.size() != 1 || wholeKeys || access.handle().catchesUp()) {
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
                        if (!emit.getAsBoolean()) {
                            return false;
                        }
                        found.clear();
                        batchRows = Math.min(Batch.TARGET_ROWS, batchRows * 2);
                    }
                }
            }
            return found.isEmpty() || emit.getAsBoolean();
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
