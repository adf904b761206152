package io.coppice.coordinator.cluster;

import io.coppice.catalog.model.Catalog;
import io.coppice.cluster.client.CatalogMessages;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/// The snapshots in use on this coordinator.
public final class ActiveSnapshots {
    private final Supplier<CatalogMessages.Moment> now;
    private final LongFunction<Catalog> catalogSince;
    private final Set<Snapshot> open = ConcurrentHashMap.newKeySet();
    private volatile long lastReported;

    /// @param catalogSince gives that version or a later one
    public ActiveSnapshots(
            Supplier<CatalogMessages.Moment> now, LongFunction<Catalog> catalogSince) {
        this.now = now;
        this.catalogSince = catalogSince;
    }

    /// It is listed before it has its timestamp, so that no report can overtake it.
    public Snapshot take() {
        Snapshot snapshot = new Snapshot(lastReported, open::remove);
        open.add(snapshot);
        try {
            while (true) {
                CatalogMessages.Moment moment = now.get();
                Catalog catalog = catalogSince.apply(moment.catalogVersion());
                if (catalog.version() == moment.catalogVersion()) {
                    snapshot.set(moment, catalog);
                    return snapshot;
                }
            }
        } catch (RuntimeException | Error e) {
            snapshot.close();
            throw e;
        }
    }

    /// @param timestamp one that was taken before this call
    long oldest(long timestamp) {
        long oldest = open.stream().mapToLong(Snapshot::timestamp).reduce(timestamp, Math::min);
        lastReported = oldest;
        return oldest;
    }
}
