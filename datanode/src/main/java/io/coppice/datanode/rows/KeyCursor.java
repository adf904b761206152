package io.coppice.datanode.rows;

/// Walks the entries of an index in order, dead versions included. It starts before the first.
public interface KeyCursor {
    boolean next();

    byte[] key();

    Version version();
}
