package io.coppice.transport.exchange;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// Runs the senders in turn on their reader's thread, so that no row is copied and no thread woken. If
/// they prove to be long, the rest start together and fill a queue.
final class InlineInbox implements Inbox {
    private final Queue<Runnable> senders;
    private final Executor threads;
    private final Cancellation cancellation;
    private BatchSink reader = _ -> false;
    private boolean wanted = true;
    private @Nullable StreamingInbox queue;

    InlineInbox(List<Runnable> senders, Executor threads, Cancellation cancellation) {
        this.senders = new ArrayDeque<>(senders);
        this.threads = threads;
        this.cancellation = cancellation;
    }

    /// Whether a sender that starts now is on the reader's thread, and so need only lend its batches.
    boolean isInline() {
        return queue == null;
    }

    @Override
    public boolean offer(Batch batch) {
        if (queue != null) {
            return queue.offer(batch);
        }
        wanted = wanted && reader.accept(batch);
        return wanted;
    }

    @Override
    public void senderEnded() {
        requireNonNull(queue).senderEnded();
    }

    @Override
    public boolean read(BatchSink sink) {
        reader = sink;
        long start = System.nanoTime();
        while (!senders.isEmpty()) {
            senders.remove().run();
            if (senders.size() > 1 && System.nanoTime() - start > Parallel.SHORT_NANOS) {
                StreamingInbox rest = startTheRest();
                wanted = wanted && rest.read(sink);
                rest.decline();
            }
        }
        return wanted;
    }

    private StreamingInbox startTheRest() {
        StreamingInbox rest = new StreamingInbox(senders.size(), cancellation);
        queue = rest;
        senders.forEach(threads::execute);
        senders.clear();
        return rest;
    }

    /// The senders run all the same, as they may write.
    @Override
    public void decline() {
        wanted = false;
        read(_ -> false);
        readerEnded();
    }

    @Override
    public void readerEnded() {
        if (queue != null) {
            queue.decline();
        }
    }
}
