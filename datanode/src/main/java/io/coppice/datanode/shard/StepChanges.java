package io.coppice.datanode.shard;

import org.roaringbitmap.longlong.Roaring64NavigableMap;

/// The ids of the rows that one statement has updated or deleted in a shard.
record StepChanges(int statement, Roaring64NavigableMap ids) {
    StepChanges(int statement) {
        this(statement, new Roaring64NavigableMap(false, false));
    }
}
