package io.coppice.coordinator.txn;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The channels that a session listens on, and the notifications that its client has yet to get.
/// Rather than miss one, the session ends.
public final class Listener {
    static final long MAX_QUEUED_BYTES = 64 << 20;

    private final long database;
    private final Consumer<SqlError> terminator;
    private final Set<String> channels = new LinkedHashSet<>();
    private final ArrayDeque<Notification> queue = new ArrayDeque<>();
    private long queuedBytes;

    /// Its coordinator's when it began to listen. Without a lease, a coordinator is told nothing.
    private long lease;

    private volatile int waiting;
    private volatile Runnable onArrival = () -> {};

    Listener(long database, Consumer<SqlError> terminator) {
        this.database = database;
        this.terminator = terminator;
    }

    long database() {
        return database;
    }

    /// @param action must not wait
    public void onArrival(Runnable action) {
        onArrival = action;
    }

    public synchronized List<String> channels() {
        return List.copyOf(channels);
    }

    public synchronized boolean listens() {
        return !channels.isEmpty();
    }

    /// How many are queued. It takes no lock, since every transaction's end asks.
    public int waiting() {
        return waiting;
    }

    public synchronized @Nullable Notification poll() {
        Notification next = queue.poll();
        queuedBytes -= next == null ? 0 : next.bytes();
        waiting = queue.size();
        return next;
    }

    /// From 0 to 1.
    synchronized double queueUsage() {
        return (double) queuedBytes / MAX_QUEUED_BYTES;
    }

    /// Returns whether it listens on any channel afterwards.
    synchronized boolean apply(List<ChannelAction> actions, long currentLease) {
        if (channels.isEmpty()) {
            lease = currentLease;
        }
        for (ChannelAction action : actions) {
            switch (action) {
                case ChannelAction.Listen(String channel) -> channels.add(channel);
                case ChannelAction.Unlisten(var channel) ->
                        channels.removeIf(each -> channel == null || channel.equals(each));
                case ChannelAction.Notify _ -> {}
            }
        }
        queue.removeIf(queued -> !channels.contains(queued.channel()));
        queuedBytes = queue.stream().mapToLong(Notification::bytes).sum();
        waiting = queue.size();
        return !channels.isEmpty();
    }

    synchronized boolean wantsAny(long ofDatabase, List<Notification> notifications) {
        return ofDatabase == database
                && notifications.stream().anyMatch(each -> channels.contains(each.channel()));
    }

    void receive(long ofDatabase, List<Notification> notifications) {
        if (!wantsAny(ofDatabase, notifications)) {
            return;
        }
        if (enqueue(notifications)) {
            onArrival.run();
        } else {
            terminator.accept(
                    SqlError.of(
                                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                                    "terminating connection because too many notifications wait for it")
                            .detail("They may take %d MB.", MAX_QUEUED_BYTES >> 20)
                            .hint("They are sent between transactions, to a client that reads."));
        }
    }

    /// Returns false if the queue has overflowed. It then takes no more, so that none comes after a gap.
    private synchronized boolean enqueue(List<Notification> notifications) {
        for (Notification notification : notifications) {
            if (channels.contains(notification.channel())) {
                if (queuedBytes + notification.bytes() > MAX_QUEUED_BYTES) {
                    channels.clear();
                    return false;
                }
                queue.add(notification);
                queuedBytes += notification.bytes();
                waiting = queue.size();
            }
        }
        return true;
    }

    synchronized boolean began(long underLease) {
        return lease == underLease;
    }

    void endForMissedNotification() {
        synchronized (this) {
            channels.clear();
        }
        terminator.accept(
                SqlError.of(
                                SqlState.ADMIN_SHUTDOWN,
                                "terminating connection because it may have missed a notification")
                        .detail("A coordinator failed, stood still or was cut off.")
                        .hint("Connect and listen again, then read what has changed."));
    }
}
