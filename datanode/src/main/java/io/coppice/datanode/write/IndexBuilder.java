package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.ShardIndexes;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/// Builds a new index for the rows that a shard has, and proves that they suit it.
public final class IndexBuilder {
    private IndexBuilder() {}

    public static void build(GroupAccess access, TableLayout layout, Shard shard, long oid) {
        IndexLayout index = layout.index(oid);
        if (access.recordsReads()) {
            access.noteGuardedRead(shard, ShardRead.ofScan(index.inputs(), RowCondition.ANY));
        }
        try (SnapshotView view = SnapshotView.latest(access, shard)) {
            if (!index.isPlain()) {
                computeKeys(access, view, index);
            }
            storeKeys(access, shard, view, index);
            access.cancellation().check();
            if (index.index().isDeclaredUnique()) {
                requireUnique(view, layout, index);
            }
        }
    }

    /// No thread is still writing when it fails, so that undoing the statement finds every entry.
    private static void storeKeys(
            GroupAccess access, Shard shard, SnapshotView view, IndexLayout index) {
        List<Run> runs =
                view.layers().stream().flatMap(layer -> layer.rows().runs().stream()).toList();
        DiskSpace disk = bytes -> access.scratch().disk().claim(bytes);
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        runs.parallelStream()
                .forEach(
                        run -> {
                            try {
                                if (failure.get() == null && !access.cancellation().isCancelled()) {
                                    ShardIndexes.of(shard.key(), run).cover(index, run, disk);
                                }
                            } catch (RuntimeException | Error e) {
                                failure.compareAndSet(null, e);
                            }
                        });
        Throwable first = failure.get();
        if (first != null) {
            throw SqlError.from(first);
        }
    }

    /// The store leaves out a row whose key fails, so the live rows are tried here.
    private static void computeKeys(GroupAccess access, SnapshotView view, IndexLayout index) {
        IndexKeyEncoder maker = new IndexKeyEncoder(index);
        RowFetcher fetcher = new RowFetcher(index.inputs());
        for (SnapshotView.Layer layer : view.layers()) {
            layer.rows()
                    .versions()
                    .filter(layer::shows)
                    .gather(Gatherers.windowFixed(Batch.TARGET_ROWS))
                    .forEach(
                            versions -> {
                                access.cancellation().check();
                                maker.append(
                                        fetcher.fetch(versions), new BytesBuilder(SqlType.BYTEA));
                            });
        }
    }

    private static void requireUnique(SnapshotView view, TableLayout layout, IndexLayout index) {
        byte[] previous = {};
        for (KeyCursor cursor = view.cursor(index, KeyRange.ALL, IndexLookup.Order.FORWARD);
                cursor.next(); ) {
            byte[] key = cursor.key();
            if (Arrays.equals(key, previous) && index.mustBeUnique(key)) {
                @Nullable Object[] values = new RowFetcher(index.inputs()).fetch(cursor.version());
                throw Violations.cannotIndex(
                        layout.table(),
                        index.index(),
                        requireNonNull(new IndexKeyEncoder(index).keyValuesOf(values)));
            }
            previous = key;
        }
    }
}
