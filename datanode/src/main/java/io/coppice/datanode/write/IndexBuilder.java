package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.IndexLookup;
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
        IndexLayout index = layout.btree(oid);
        try (SnapshotView view = SnapshotView.latest(access, shard)) {
            if (!index.isPlain()) {
                computeKeys(access, view, index);
            }
            storeKeys(access, view, index);
            access.cancellation().check();
            if (index.index().isDeclaredUnique()) {
                requireUnique(view, layout, index);
            }
        }
    }

    /// No thread is still writing when it fails, so that undoing the statement finds every file.
    private static void storeKeys(GroupAccess access, SnapshotView view, IndexLayout index) {
        List<Run> runs =
                view.layers().stream().flatMap(layer -> layer.rows().runs().stream()).toList();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        runs.parallelStream()
                .forEach(
                        run -> {
                            try {
                                if (failure.get() == null && !access.cancellation().isCancelled()) {
                                    storeKeys(access, index, run);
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

    private static void storeKeys(GroupAccess access, IndexLayout index, Run run) {
        run.file().derived().storeKeys(index, false, access.scratch().disk());
    }

    /// Key files leave out a row whose key fails, so the live rows are tried here.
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
