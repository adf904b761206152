package io.coppice.datanode.access;

import io.coppice.catalog.model.Table;
import java.util.List;

/// A shard's rows as one statement sees them, its transaction's earlier writes included. It does not
/// change while it is open, and any number of threads may read it.
public interface ShardView extends AutoCloseable {
    /// The definition of the table, as planned.
    Table table();

    /// Oldest first.
    List<SegmentView> segments();

    /// The rows that are in no segment, oldest first.
    List<BufferView> buffered();

    /// Releases the segments.
    @Override
    void close();
}
