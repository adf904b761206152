package io.coppice.coordinator.txn;

import io.coppice.cluster.commit.TransactionId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Puts transactions' notifications in one order, which is the same on every coordinator.
///
/// A transaction is announced, then takes its position, then commits. So once it has committed, only those
/// that have been announced by then can still come before it.
final class NotificationOrder {
    /// @param lease that of its coordinator
    record Announcement(
            TransactionId transaction,
            long lease,
            long database,
            List<Notification> notifications) {}

    private record Timed(Announcement announcement, long tick) {}

    private final Map<TransactionId, Timed> undecided = new LinkedHashMap<>();
    private final NavigableMap<Long, Timed> committedByPosition = new TreeMap<>();
    private long ticks;

    void announce(Announcement announcement) {
        undecided.putIfAbsent(announcement.transaction(), new Timed(announcement, ++ticks));
    }

    void commit(TransactionId transaction, long position) {
        Timed announced = undecided.remove(transaction);
        if (announced != null) {
            committedByPosition.put(position, new Timed(announced.announcement(), ++ticks));
        }
    }

    /// Returns whether it was undecided.
    boolean drop(TransactionId transaction) {
        return undecided.remove(transaction) != null;
    }

    List<Announcement> undecided() {
        return undecided.values().stream().map(Timed::announcement).toList();
    }

    /// Removes those that nothing can come before any more, and returns them in order.
    List<Announcement> takeDue() {
        long oldestUndecided =
                undecided.isEmpty() ? Long.MAX_VALUE : undecided.values().iterator().next().tick();
        for (Map.Entry<Long, Timed> last : committedByPosition.descendingMap().entrySet()) {
            if (last.getValue().tick() < oldestUndecided) {
                Map<Long, Timed> due = committedByPosition.headMap(last.getKey(), true);
                List<Announcement> announcements = new ArrayList<>();
                due.values().forEach(each -> announcements.add(each.announcement()));
                due.clear();
                return announcements;
            }
        }
        return List.of();
    }
}
