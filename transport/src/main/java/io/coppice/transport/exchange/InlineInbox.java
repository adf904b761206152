package io.coppice.transport.exchange;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;

/// Runs the one sender on its reader's thread, so that no row is copied and no thread woken.
final class InlineInbox implements Inbox {
    private final Runnable sender;
    private BatchSink reader = _ -> false;
    private boolean started;
    private boolean wanted = true;

    InlineInbox(Runnable sender) {
        this.sender = sender;
    }

    /// The batch need only be lent.
    @Override
    public boolean offer(Batch batch) {
        wanted = wanted && reader.accept(batch);
        return wanted;
    }

    @Override
    public void senderEnded() {}

    @Override
    public boolean read(BatchSink sink) {
        reader = sink;
        started = true;
        sender.run();
        return wanted;
    }

    /// The sender runs all the same, as it may write.
    @Override
    public void decline() {
        if (!started) {
            read(_ -> false);
        }
    }

    @Override
    public void readerEnded() {}
}
