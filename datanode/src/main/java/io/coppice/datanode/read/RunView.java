package io.coppice.datanode.read;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.rows.Deletes;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.segment.ColumnReader;
import io.coppice.datanode.segment.Partials;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.vector.LongVector;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One run as a statement sees it.
///
/// @param snapshotCheck fails if the times of deaths that the statement needs have been forgotten
record RunView(Run run, SnapshotView.Layer layer, TableLayout layout, Runnable snapshotCheck)
        implements SegmentView {
    @Override
    public Segment segment() {
        return run.segment();
    }

    @Override
    public @Nullable RoaringBitmap rowsWith(TokenQuery.Has token) {
        return run.rowsWith(layout.index(token.index()), token);
    }

    @Override
    public boolean whollyVisible() {
        for (int chunk = 0; chunk < segment().chunkCount(); chunk++) {
            if (run.hiddenAt(chunk, layer.stamp()) != null || mayHaveExceptions(chunk)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long @Nullable [] hidden(int chunk) {
        long[] hidden = run.hiddenAt(chunk, layer.stamp());
        snapshotCheck.run();
        if (!mayHaveExceptions(chunk)) {
            return hidden;
        }
        RowIds replaced = requireNonNull(layer.replaced());
        long[] deadNow = run.hiddenAt(chunk, SnapshotView.LATEST);
        int rows = segment().rowsIn(chunk);
        long[] ids =
                ((LongVector)
                                new ColumnReader(StoredColumn.ROW_ID)
                                        .read(segment(), chunk, Selection.all(rows)))
                        .values();
        long[] all = Deletes.copyOf(null);
        for (int row = 0; row < rows; row++) {
            if (Deletes.isSet(layer.isRechecked(ids[row]) ? deadNow : hidden, row)
                    || replaced.containsAt(layer.statement(), ids[row])) {
                Deletes.set(all, row);
            }
        }
        return nullIfEmpty(all);
    }

    /// Whether the stamp alone may not tell which of a chunk's rows show.
    private boolean mayHaveExceptions(int chunk) {
        return mayHold(chunk, layer.replaced()) || mayHold(chunk, layer.rechecked());
    }

    private boolean mayHold(int chunk, @Nullable RowIds rows) {
        if (rows == null) {
            return false;
        }
        Summary ids = segment().summary(StoredColumn.ROW_ID, chunk);
        return rows.mayContainAt(
                layer.statement(),
                (Long) requireNonNull(ids.min()),
                (Long) requireNonNull(ids.max()));
    }

    private static long @Nullable [] nullIfEmpty(long[] bitmap) {
        return Arrays.stream(bitmap).allMatch(word -> word == 0) ? null : bitmap;
    }

    @Override
    public @Nullable SegmentView projection(long index) {
        Segment sorted = run.file().projections().find(index);
        if (sorted == null) {
            return null;
        }
        long[] @Nullable [] hiddenInSource = new long[segment().chunkCount()][];
        Arrays.setAll(hiddenInSource, this::hidden);
        return new ProjectionView(
                sorted, hiddenInSource, Arrays.stream(hiddenInSource).allMatch(Objects::isNull));
    }

    @Override
    public @Nullable Partials partials(long index) {
        return run.file().projections().findPartials(index);
    }

    @Override
    public void discardPartials(long index) {
        run.file().projections().discardPartials(index);
    }

    /// A projection hides a row when the segment that it was made from does.
    private static final class ProjectionView implements SegmentView {
        private final Segment segment;
        private final long[] @Nullable [] hiddenInSource;
        private final boolean whollyVisible;

        ProjectionView(Segment segment, long[] @Nullable [] hiddenInSource, boolean whollyVisible) {
            this.segment = segment;
            this.hiddenInSource = hiddenInSource;
            this.whollyVisible = whollyVisible;
        }

        @Override
        public Segment segment() {
            return segment;
        }

        @Override
        public @Nullable RoaringBitmap rowsWith(TokenQuery.Has token) {
            return null;
        }

        @Override
        public boolean whollyVisible() {
            return whollyVisible;
        }

        @Override
        public long @Nullable [] hidden(int chunk) {
            if (whollyVisible) {
                return null;
            }
            int rows = segment.rowsIn(chunk);
            ColumnReader reader = new ColumnReader(SegmentFile.SOURCE_POSITION);
            long[] sources =
                    ((LongVector) reader.read(segment, chunk, Selection.all(rows))).values();
            long[] hidden = Deletes.copyOf(null);
            for (int row = 0; row < rows; row++) {
                int source = (int) sources[row];
                if (Deletes.isSet(
                        hiddenInSource[source / Segment.CHUNK_ROWS], source % Segment.CHUNK_ROWS)) {
                    Deletes.set(hidden, row);
                }
            }
            return nullIfEmpty(hidden);
        }

        @Override
        public @Nullable SegmentView projection(long index) {
            return null;
        }

        @Override
        public @Nullable Partials partials(long index) {
            return null;
        }

        @Override
        public void discardPartials(long index) {}
    }
}
