package io.coppice.transport.exchange;

import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A short queue for one reader. Senders wait while it is full: that is the back-pressure.
final class StreamingInbox implements Inbox {
    private static final int MAX_BATCHES = 8;

    private final Cancellation cancellation;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition hasRows = lock.newCondition();
    private final Condition hasRoom = lock.newCondition();
    private final ArrayDeque<Batch> queue = new ArrayDeque<>();
    private int senders;
    private boolean wanted = true;

    StreamingInbox(int senders, Cancellation cancellation) {
        this.senders = senders;
        this.cancellation = cancellation;
        cancellation.onCancel(_ -> decline());
    }

    @Override
    public boolean offer(Batch batch) {
        lock.lock();
        try {
            while (wanted && queue.size() >= MAX_BATCHES) {
                hasRoom.awaitUninterruptibly();
            }
            if (wanted) {
                queue.add(batch);
                hasRows.signal();
            }
            return wanted;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void senderEnded() {
        end(1, List.of());
    }

    /// Some senders have ended with these batches, which are taken whether or not there is room.
    void end(int ended, List<Batch> last) {
        lock.lock();
        try {
            if (wanted) {
                queue.addAll(last);
            }
            senders -= ended;
            if (senders == 0 || !queue.isEmpty()) {
                hasRows.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean read(BatchSink sink) {
        for (Batch batch = take(); batch != null; batch = take()) {
            if (!sink.accept(batch)) {
                decline();
                return false;
            }
        }
        return true;
    }

    @Override
    public void decline() {
        lock.lock();
        try {
            wanted = false;
            queue.clear();
            hasRoom.signalAll();
            hasRows.signalAll();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void readerEnded() {
        decline();
    }

    private @Nullable Batch take() {
        lock.lock();
        try {
            while (wanted && queue.isEmpty() && senders > 0) {
                hasRows.awaitUninterruptibly();
            }
            cancellation.check();
            hasRoom.signal();
            return queue.poll();
        } finally {
            lock.unlock();
        }
    }
}
