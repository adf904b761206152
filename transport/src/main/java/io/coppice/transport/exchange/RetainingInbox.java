package io.coppice.transport.exchange;

import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.QueryContext;
import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.concurrent.CompletableFuture;

/// Keeps all rows, on disk if need be, for readers that start once the last has come.
final class RetainingInbox implements Inbox, TaskHost.Share {
    private final Cancellation cancellation;
    private final Spool rows;
    private final CompletableFuture<Spool> complete = new CompletableFuture<>();
    private int senders;
    private int readers;

    RetainingInbox(int senders, int readers, QueryContext query) {
        this.senders = senders;
        this.readers = readers;
        cancellation = query.cancellation();
        rows = new Spool(query.workspace());
    }

    @Override
    public synchronized boolean offer(Batch batch) {
        if (readers > 0) {
            rows.add(batch);
        }
        return readers > 0;
    }

    @Override
    public synchronized void senderEnded() {
        if (--senders == 0) {
            complete.complete(rows);
        }
    }

    @Override
    public boolean read(BatchSink sink) {
        return cancellation.await(complete).replay(sink);
    }

    @Override
    public void decline() {}

    @Override
    public synchronized void readerEnded() {
        if (--readers == 0) {
            rows.close();
        }
    }

    void awaitSenders() {
        cancellation.await(complete);
    }

    @Override
    public boolean replay(BatchSink sink) {
        return read(sink);
    }

    @Override
    public void close() {
        readerEnded();
    }
}
