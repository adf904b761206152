package io.coppice.datanode.access;

import io.coppice.engine.inverted.TokenQuery;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// What the inverted indexes know of some rows, visible or not.
public interface Postings {
    /// The positions of the rows that have such a token, for the caller to keep. Null if the index cannot tell.
    @Nullable RoaringBitmap rowsWith(TokenQuery.Has token);
}
