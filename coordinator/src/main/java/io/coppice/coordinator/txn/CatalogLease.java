package io.coppice.coordinator.txn;

import io.coppice.cluster.client.ClusterClient;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Lets a coordinator know without asking that its catalog is the newest.
///
/// It keeps a recent snapshot that was taken while no change of definitions was prepared. A change,
/// once prepared, is announced to every coordinator that has a lease before it may commit. So the
/// snapshot's catalog is current for as long as no announcement has come and that lease is trusted.
final class CatalogLease {
    record AnnounceDefinitions() implements Request<Done> {}

    private final ClusterLocks locks;
    private final Supplier<Snapshot> snapshots;
    private @Nullable Snapshot held;
    private long heldUnder;
    private long announcements;

    CatalogLease(ClusterClient cluster, ClusterLocks locks, Supplier<Snapshot> snapshots) {
        this.locks = locks;
        this.snapshots = snapshots;
        cluster.transport().handle(AnnounceDefinitions.class, _ -> hearAnnouncement());
    }

    /// A snapshot whose catalog is the newest, though its rows may not be; or null. Close it after use.
    synchronized @Nullable Snapshot borrow() {
        return held != null && locks.lease().isTrusted(heldUnder) ? held.share() : null;
    }

    /// Takes a newer snapshot, so that old versions can be cleaned away. One thread calls it.
    void renew() {
        long lease = locks.lease().number();
        long heard = announcements();
        Snapshot fresh = snapshots.get();
        synchronized (this) {
            drop();
            if (fresh.isSettled() && heard == announcements) {
                held = fresh;
                heldUnder = lease;
            } else {
                fresh.close();
            }
        }
    }

    synchronized void drop() {
        if (held != null) {
            held.close();
            held = null;
        }
    }

    /// Call between preparing a change of definitions and taking its commit timestamp.
    void announce() {
        locks.tellLeaseHolders(new AnnounceDefinitions());
    }

    private synchronized long announcements() {
        return announcements;
    }

    private synchronized Done hearAnnouncement() {
        announcements++;
        drop();
        return Done.DONE;
    }
}
