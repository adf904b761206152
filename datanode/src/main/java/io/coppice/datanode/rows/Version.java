package io.coppice.datanode.rows;

/// One version of a row, wherever it is kept.
public sealed interface Version permits BufferedRow, StoredRow {
    /// The id that all versions of the row share.
    long id();

    long born();

    /// Whether it has been deleted or replaced, at any stamp.
    boolean isDead();

    boolean isVisibleAt(long stamp);
}
