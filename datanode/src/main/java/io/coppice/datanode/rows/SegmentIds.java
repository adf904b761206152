package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The ids of the rows that a segment has versions of. Any thread may call it.
final class SegmentIds {
    private final Segment segment;
    private final long least;
    private final long greatest;

    /// Updated rows are few and far apart, so their bounds say little.
    private final boolean sparse;

    private volatile @Nullable RoaringBitmap offsets;

    SegmentIds(Segment segment) {
        this.segment = segment;
        Summary ids = segment.summary(StoredColumn.ROW_ID);
        least = (Long) requireNonNull(ids.min());
        greatest = (Long) requireNonNull(ids.max());
        sparse =
                greatest - least > 2L * segment.rowCount() && greatest - least <= Integer.MAX_VALUE;
    }

    long least() {
        return least;
    }

    long greatest() {
        return greatest;
    }

    boolean mayContain(long id) {
        return id >= least && id <= greatest && (!sparse || offsets().contains((int) (id - least)));
    }

    private RoaringBitmap offsets() {
        RoaringBitmap known = offsets;
        if (known == null) {
            SegmentColumn ids = requireNonNull(segment.column(StoredColumn.ROW_ID.id()));
            int[] all = new int[segment.rowCount()];
            Arrays.setAll(all, position -> (int) (ids.longAt(position) - least));
            known = RoaringBitmap.bitmapOfUnordered(all);
            offsets = known;
        }
        return known;
    }
}
