package io.coppice.datanode.access;

import io.coppice.engine.vector.BatchSink;

/// One task's write to its shard. Feed it from one thread at a time, in the order that the rows should
/// keep. It takes every row whatever its output wants; only a lock with a limit ever returns false.
public interface ShardWriter extends BatchSink, AutoCloseable {
    /// Completes the write after the last row. It may still find a duplicate key.
    void finish();

    /// Frees what an unfinished write holds.
    @Override
    void close();
}
