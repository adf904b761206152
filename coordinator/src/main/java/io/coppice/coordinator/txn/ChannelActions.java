package io.coppice.coordinator.txn;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// A transaction's LISTEN, UNLISTEN and NOTIFY, in order. A notification that repeats one of them is dropped.
final class ChannelActions {
    private static final long MAX_BYTES = Listener.MAX_QUEUED_BYTES / 2;

    private final List<ChannelAction> actions = new ArrayList<>();
    private final Set<Notification> notifications = new LinkedHashSet<>();
    private long bytes;

    synchronized void add(ChannelAction action) {
        if (action instanceof ChannelAction.Notify(Notification notification)) {
            if (notifications.contains(notification)) {
                return;
            }
            if (bytes + notification.bytes() > MAX_BYTES) {
                throw SqlError.of(
                                SqlState.PROGRAM_LIMIT_EXCEEDED,
                                "too many notifications in one transaction")
                        .detail("Together they may take %d MB.", MAX_BYTES >> 20);
            }
            notifications.add(notification);
            bytes += notification.bytes();
        }
        actions.add(action);
    }

    synchronized int size() {
        return actions.size();
    }

    synchronized void truncate(int size) {
        while (actions.size() > size) {
            if (actions.removeLast() instanceof ChannelAction.Notify(Notification notification)) {
                notifications.remove(notification);
                bytes -= notification.bytes();
            }
        }
    }

    synchronized List<ChannelAction> all() {
        return List.copyOf(actions);
    }

    synchronized List<Notification> notifications() {
        return List.copyOf(notifications);
    }
}
