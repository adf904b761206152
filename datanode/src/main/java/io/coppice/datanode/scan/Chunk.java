package io.coppice.datanode.scan;

import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.prune.TopKBoundary;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// A chunk that its summaries could not settle.
///
/// @param settledTerms those of the filter that hold for all its candidates
/// @param candidates the rows that indexes have left, or null for all
/// @param best under top-K, the earliest key that it could hold
record Chunk(
        SegmentView view,
        int index,
        BitSet settledTerms,
        int @Nullable [] candidates,
        TopKBoundary.@Nullable Mark best) {
    Segment segment() {
        return view.segment();
    }
}
