package io.coppice.datanode.access;

import io.coppice.datanode.segment.Partials;
import io.coppice.datanode.segment.Segment;
import org.jspecify.annotations.Nullable;

/// A segment, and which of its rows a statement sees. It stores `ROW_ID`.
public interface SegmentView extends Postings {
    Segment segment();

    /// Whether every row is visible, so that the segment's summaries are those of the visible rows.
    boolean whollyVisible();

    /// The rows of a chunk that are not visible, or null when all are: row `i` is hidden if bit
    /// `i % 64` of word `i / 64` is set. The caller must not change the array.
    long @Nullable [] hidden(int chunk);

    /// The same visible rows in a projection's order, with its columns and `ROW_ID`; or null while
    /// this segment's part of it is not built.
    @Nullable SegmentView projection(long index);

    /// The groups of an aggregate projection, hidden rows included; or null while they are not built.
    @Nullable Partials partials(long index);

    /// Has [#partials] give null until they are built again.
    void discardPartials(long index);
}
