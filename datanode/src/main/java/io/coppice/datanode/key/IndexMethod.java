package io.coppice.datanode.key;

import io.coppice.datanode.access.IndexRead;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import java.util.List;

/// What makes one kind of index differ from another. The store, its upkeep and its cursors serve all.
public interface IndexMethod {
    /// Appends the keys of some rows, any number for each. No key starts with another, or with a byte above 2.
    ///
    /// @param values a column for each of the index's expressions
    /// @return for each key, its row; rising
    int[] appendKeys(Batch values, BytesBuilder keys);

    /// The keys that a lookup must visit, as ranges that are in order and do not overlap.
    List<KeyRange> rangesOf(IndexRead read);
}
