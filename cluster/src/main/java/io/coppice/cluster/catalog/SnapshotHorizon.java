package io.coppice.cluster.catalog;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/// The oldest snapshot in the cluster, as its coordinators report it.
///
/// A coordinator that falls silent holds the horizon back for a while, and is then left out: should it
/// return, replicas refuse its old snapshots.
final class SnapshotHorizon {
    static final Duration GRACE = Duration.ofSeconds(60);

    private record Report(long oldestSnapshot, long heardNanos) {}

    private final LongSupplier nanoClock;
    private final Map<Integer, Report> reports = new HashMap<>();
    private long term;

    SnapshotHorizon(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /// Takes a node's report and returns the horizon.
    synchronized long hear(
            long currentTerm, List<Integer> coordinators, int node, long oldestSnapshot) {
        long now = nanoClock.getAsLong();
        if (currentTerm != term) {
            term = currentTerm;
            reports.clear();
        }
        reports.keySet().retainAll(coordinators);
        coordinators.forEach(coordinator -> reports.putIfAbsent(coordinator, new Report(0, now)));
        reports.computeIfPresent(node, (_, _) -> new Report(oldestSnapshot, now));
        return reports.values().stream()
                .filter(report -> now - report.heardNanos() < GRACE.toNanos())
                .mapToLong(Report::oldestSnapshot)
                .min()
                .orElse(0);
    }
}
