package io.coppice.transport.exchange;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;

/// Where the rows of one partition of a flow meet their readers on one host.
sealed interface Inbox permits StreamingInbox, RetainingInbox, InlineInbox {
    /// Takes a batch that nobody will change, and may wait for room.
    ///
    /// @return false if no more are wanted
    boolean offer(Batch batch);

    /// One sender has given all its rows.
    void senderEnded();

    /// @return false if the sink wanted no more
    boolean read(BatchSink sink);

    /// A reader will not read this time.
    void decline();

    /// A reader's task is over.
    void readerEnded();
}
