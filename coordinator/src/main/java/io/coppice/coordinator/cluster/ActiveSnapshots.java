package io.coppice.coordinator.cluster;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/// The snapshots in use on this coordinator.
final class ActiveSnapshots {
    private final Set<Snapshot> open = ConcurrentHashMap.newKeySet();
    private volatile long lastReported;

    /// It is listed before it has its timestamp, so that no report can overtake it.
    Snapshot take(Consumer<Snapshot> fill) {
        Snapshot snapshot = new Snapshot(lastReported, open::remove);
        open.add(snapshot);
        try {
            fill.accept(snapshot);
            return snapshot;
        } catch (RuntimeException | Error e) {
            snapshot.close();
            throw e;
        }
    }

    /// @param now a timestamp that was taken before this call
    long oldest(long now) {
        long oldest = open.stream().mapToLong(Snapshot::timestamp).reduce(now, Math::min);
        lastReported = oldest;
        return oldest;
    }
}
