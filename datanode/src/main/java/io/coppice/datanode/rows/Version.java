package io.coppice.datanode.rows;

/// One version of a row, wherever it is kept.
public sealed interface Version permits BufferedRow, StoredRow {
    /// The id that all versions of the row share.
    long id();

    long born();

    /// Whether it has been deleted or replaced, at any stamp.
    boolean isDead();

    boolean isVisibleAt(long stamp);

    /// Whether it was born or has died after one stamp and by another.
    default boolean changedBetween(long after, long upTo) {
        long born = born();
        return born > after ? born <= upTo : isVisibleAt(after) && !isVisibleAt(upTo);
    }
}
