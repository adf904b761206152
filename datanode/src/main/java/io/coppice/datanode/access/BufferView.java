package io.coppice.datanode.access;

import io.coppice.engine.prune.ColumnFacts;
import io.coppice.engine.vector.Batch;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A chunk of a write buffer, and which of its rows a statement sees. Its columns are those that the shard was
/// pinned for, and their summaries cover hidden rows too.
public interface BufferView extends ColumnFacts, Postings {
    int rowCount();

    /// True only if every row is visible.
    boolean whollyVisible();

    /// The caller must not change the arrays.
    ///
    /// @param candidates the positions of the rows that are wanted, or null for all
    Batch visibleRows(@Nullable RoaringBitmap candidates);
}
