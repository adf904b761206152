package io.coppice.datanode.scan;

import io.coppice.datanode.access.BufferView;
import io.coppice.engine.prune.TopKBoundary;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A chunk of a write buffer that its summaries could not settle.
///
/// @param best under top-K, the earliest key that it could hold
record BufferedChunk(
        BufferView view, @Nullable RoaringBitmap candidates, TopKBoundary.@Nullable Mark best) {}
