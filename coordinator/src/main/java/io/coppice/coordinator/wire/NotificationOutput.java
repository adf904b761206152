package io.coppice.coordinator.wire;

import io.coppice.coordinator.txn.Listener;
import io.coppice.coordinator.txn.Notification;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/// Sends a session's notifications between its transactions. While the connection's thread waits in
/// a read, it lends the output to another thread for them.
final class NotificationOutput {
    /// Not virtual: one of those would leave the socket in non-blocking mode.
    private static final Executor SENDERS =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform().name("notifications-", 1).daemon().factory());

    private final Listener listener;
    private final MessageOutput output;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private volatile boolean lent;

    NotificationOutput(Listener listener, MessageOutput output) {
        this.listener = listener;
        this.output = output;
        listener.onArrival(this::schedule);
    }

    /// Adds those that wait to what the connection's thread is about to flush.
    void writeWaiting() {
        for (int left = listener.waiting(); left > 0; left--) {
            writeNext();
        }
    }

    void lend() {
        lent = true;
        if (listener.waiting() > 0) {
            schedule();
        }
    }

    /// Returns once no other thread uses the output. A sender stops after its message.
    void reclaim() {
        lent = false;
        synchronized (this) {
            scheduled.set(false);
        }
    }

    private void schedule() {
        if (lent && scheduled.compareAndSet(false, true)) {
            SENDERS.execute(this::sendWhileLent);
        }
    }

    private synchronized void sendWhileLent() {
        scheduled.set(false);
        boolean wrote = false;
        while (lent && writeNext()) {
            wrote = true;
        }
        if (wrote) {
            output.flush();
        }
    }

    private boolean writeNext() {
        Notification next = listener.poll();
        if (next != null) {
            output.send(
                    'A',
                    out -> {
                        MessageOutput.string(out.writeInt(next.sender()), next.channel());
                        MessageOutput.string(out, next.payload());
                    });
        }
        return next != null;
    }
}
