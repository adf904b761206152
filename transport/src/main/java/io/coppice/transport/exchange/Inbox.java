package io.coppice.transport.exchange;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import java.util.Map;

/// Where the rows of one partition of a flow meet their readers on one host.
sealed interface Inbox permits StreamingInbox, RetainingInbox, InlineInbox {
    /// Takes a batch that nobody will change, and may wait for room.
    ///
    /// @return false if no more are wanted
    boolean offer(Batch batch);

    /// Hands each batch to the inbox of its partition.
    ///
    /// @return whether the last batch's partition wants more
    static boolean deliver(
            Map<Integer, ? extends Inbox> partitions,
            List<Exchange.PartitionBatch> batches,
            boolean last) {
        boolean wanted = true;
        for (Exchange.PartitionBatch partitionBatch : batches) {
            wanted =
                    requireNonNull(partitions.get(partitionBatch.partition()))
                            .offer(partitionBatch.rows());
        }
        if (last) {
            partitions.values().forEach(Inbox::senderEnded);
        }
        return wanted;
    }

    /// One sender has given all its rows.
    void senderEnded();

    /// @return false if the sink wanted no more
    boolean read(BatchSink sink);

    /// A reader will not read this time.
    void decline();

    /// A reader's task is over.
    void readerEnded();
}
