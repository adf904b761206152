package io.coppice.cluster.lease;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.client.TopologyChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// On the catalog's leader: when each coordinator last renewed its lease.
///
/// A new leader knows nothing of earlier renewals, so it gives every lease its full length.
public final class LeaseExpiry {
    private final Scheduler clock;
    private final Map<Long, Long> deadlines = new HashMap<>();
    private final Set<Long> expired = new HashSet<>();
    private long term;

    public LeaseExpiry(Scheduler clock) {
        this.clock = clock;
    }

    /// Returns false if the lease has been revoked, or is about to be.
    public synchronized boolean renew(long currentTerm, Topology topology, RenewLease request) {
        enter(currentTerm);
        if (topology.leaseOf(request.node()) != request.lease()
                || expired.contains(request.lease())) {
            return false;
        }
        deadlines.put(request.lease(), clock.after(CoordinatorLease.LENGTH));
        return true;
    }

    /// The revocations to log. None of these leases is renewed from now on.
    ///
    /// @param leader it is evidently running, even if it has stood still
    public synchronized List<TopologyChange.RevokeLease> due(
            long currentTerm, Topology topology, int leader) {
        enter(currentTerm);
        List<Topology.Node> holders = topology.leaseHolders();
        Set<Long> standing = holders.stream().map(Topology.Node::lease).collect(Collectors.toSet());
        deadlines.keySet().retainAll(standing);
        expired.retainAll(standing);
        List<TopologyChange.RevokeLease> due = new ArrayList<>();
        for (Topology.Node node : holders) {
            long deadline =
                    deadlines.computeIfAbsent(
                            node.lease(), _ -> clock.after(CoordinatorLease.LENGTH));
            if (node.id() != leader && clock.hasPassed(deadline)) {
                expired.add(node.lease());
                due.add(new TopologyChange.RevokeLease(node.id(), node.lease()));
            }
        }
        return due;
    }

    private void enter(long currentTerm) {
        if (currentTerm > term) {
            term = currentTerm;
            deadlines.clear();
            expired.clear();
        }
    }
}
