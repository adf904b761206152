package io.coppice.datanode.shard;

import io.coppice.datanode.rows.RowIds;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/// The ids of the rows that one statement has updated or deleted in a shard.
record StepChanges(int statement, Roaring64NavigableMap ids) {
    StepChanges(int statement) {
        this(statement, RowIds.newBitmap());
    }
}
