package io.coppice.engine.vector;

import org.jspecify.annotations.Nullable;

/// Tells when work on all the entries of a dictionary has been earned by the rows that came with it.
/// A chunk's dictionary lasts for a few batches, and a join's for all of them.
public final class DictionaryUse {
    private @Nullable Dictionary current;
    private long rows;

    /// Counts a batch, and gives the rows that have come in a row with its dictionary or its series.

    public long count(Dictionary dictionary, int batchRows) {
        rows = (dictionary.agreesWith(current) ? rows : 0) + batchRows;
        current = dictionary;
        return rows;
    }
}
