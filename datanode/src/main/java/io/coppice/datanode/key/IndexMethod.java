package io.coppice.datanode.key;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;

/// How one kind of index turns rows into keys.
public interface IndexMethod {
    /// Appends the keys of some rows, any number for each.
    ///
    /// @param values a column for each of the index's expressions
    /// @return for each key, its row; rising
    int[] appendKeys(Batch values, BytesBuilder keys);
}
