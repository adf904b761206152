package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Takes table and advisory locks on as many coordinators as their mode needs.
///
/// A strong lock is held on every coordinator that has a lease, and stands as long as the lease of its
/// own does. A coordinator that takes a new lease learns of those locks before it grants any.
final class ClusterLocks {
    /// By then a coordinator that is gone has lost its lease, even if the catalog failed over too.
    private static final Duration PATIENCE = CoordinatorLease.LENGTH.multipliedBy(2);

    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

    /// @param timeouts null not to wait
    record AcquireLock(LockGrant grant, LockWaits.@Nullable Timeouts timeouts)
            implements Request<LockTable.Answer> {}

    record ReleaseLocks(List<LockGrant> grants) implements Request<Done> {}

    /// Answered with those that the coordinator asked no longer wants.
    record ReviewLocks(List<LockGrant> grants) implements Request<ReleaseLocks> {}

    /// Answered with the locks that the sessions of the coordinator asked hold on all coordinators.
    record ListLocks() implements Request<LockList> {}

    record LockList(List<LockGrant> grants) {}

    private final ClusterClient cluster;
    private final Scheduler scheduler;
    private final CoordinatorLease lease;
    private final LockTable local;
    private final Set<LockGrant> wanted = ConcurrentHashMap.newKeySet();
    private final Set<LockGrant> granted = ConcurrentHashMap.newKeySet();

    ClusterLocks(ClusterClient cluster, LockWaits waits) {
        this.cluster = cluster;
        scheduler = cluster.scheduler();
        local = new LockTable(waits);
        lease = new CoordinatorLease(cluster, this::adoptForeign);
        Transport transport = cluster.transport();
        transport.handle(AcquireLock.class, this::acquireForPeer);
        transport.handle(
                ReleaseLocks.class,
                request -> {
                    request.grants().forEach(local::release);
                    return Done.DONE;
                });
        transport.handle(
                ReviewLocks.class,
                request ->
                        new ReleaseLocks(
                                Lists.filter(request.grants(), grant -> !wanted.contains(grant))));
        transport.handle(ListLocks.class, _ -> new LockList(List.copyOf(granted)));
    }

    CoordinatorLease lease() {
        return lease;
    }

    LockTable local() {
        return local;
    }

    private LockTable.Answer acquireForPeer(AcquireLock request) {
        LockGrant grant = request.grant();
        LockWaits.Timeouts timeouts = request.timeouts();
        return local.acquire(
                grant,
                timeouts == null
                        ? null
                        : new LockWaits.Waiter(grant.session(), timeouts, new Cancellation()));
    }

    /// Takes on the locks that others got while this coordinator had no lease.
    private void adoptForeign() {
        for (Topology.Node node : cluster.topology().leaseHolders()) {
            if (node.id() != cluster.node()) {
                callWhileLeased(node, new ListLocks(), null)
                        .ifPresent(list -> list.grants().forEach(local::adopt));
            }
        }
        local.noteUnknownChanges();
    }

    /// @param waiter null not to wait. One that waits is never refused
    LockTable.Answer acquire(LockGrant grant, LockWaits.@Nullable Waiter waiter) {
        if (grant.isLocal()) {
            return local.acquire(grant, waiter);
        }
        wanted.add(grant);
        LockTable.Answer answer = LockTable.Answer.REFUSED;
        try {
            answer = acquireEverywhere(grant, waiter);
            return answer;
        } finally {
            if (answer == LockTable.Answer.REFUSED) {
                release(List.of(grant));
            }
        }
    }

    /// Coordinators are asked in the order of their ids, so that two requests for one lock cannot
    /// deadlock. One that gets its lease meanwhile is either seen by the last look at the topology, or
    /// comes after it and so finds the lock in `granted`.
    private LockTable.Answer acquireEverywhere(LockGrant grant, LockWaits.@Nullable Waiter waiter) {
        Set<Long> asked = new HashSet<>();
        LockTable.Answer worst = LockTable.Answer.GRANTED;
        List<Topology.Node> holders = cluster.topology().leaseHolders();
        do {
            for (Topology.Node node : holders) {
                LockTable.Answer answer = acquireAt(node, grant, waiter);
                // A coordinator drops a waiting request whose lease has ended, or whose twin has
                // failed.
                while (answer == LockTable.Answer.REFUSED && waiter != null) {
                    cluster.freshTopology();
                    requireLease(grant.lease());
                    answer = acquireAt(node, grant, waiter);
                }
                if (answer == LockTable.Answer.REFUSED) {
                    return answer;
                }
                worst = answer == LockTable.Answer.GRANTED ? worst : answer;
                asked.add(node.lease());
            }
            granted.add(grant);
            holders =
                    Lists.filter(
                            cluster.currentTopology().leaseHolders(),
                            node -> !asked.contains(node.lease()));
        } while (!holders.isEmpty());
        requireLease(grant.lease());
        return worst;
    }

    private LockTable.Answer acquireAt(
            Topology.Node node, LockGrant grant, LockWaits.@Nullable Waiter waiter) {
        if (node.id() == cluster.node()) {
            return local.acquire(grant, waiter);
        }
        AcquireLock request = new AcquireLock(grant, waiter == null ? null : waiter.timeouts());
        // Its sessions may have committed anything before it lost its lease.
        return callWhileLeased(node, request, waiter)
                .orElse(LockTable.Answer.GRANTED_AFTER_WAITING);
    }

    /// Returns when each coordinator that has a lease now has carried out a request, or lost that lease.
    void tellLeaseHolders(Request<Done> request) {
        cluster.currentTopology().leaseHolders().forEach(node -> tell(node, request));
    }

    /// The same for one coordinator. It may get the request twice.
    void tell(Topology.Node node, Request<Done> request) {
        var _ = ask(node, request);
    }

    /// [#tell] with the answer, which is empty if the lease has ended.
    <R> Optional<R> ask(Topology.Node node, Request<R> request) {
        return node.id() == cluster.node()
                ? Optional.of(cluster.transport().call(node.address(), request))
                : callWhileLeased(node, request, null);
    }

    /// Calls a coordinator until it answers, or returns nothing once its lease has ended.
    private <R> Optional<R> callWhileLeased(
            Topology.Node node, Request<R> request, LockWaits.@Nullable Waiter waiter) {
        Cancellation cancellation = waiter == null ? new Cancellation() : waiter.cancellation();
        long start = scheduler.nanos();
        OptionalLong deadline = OptionalLong.empty();
        while (true) {
            try {
                return Optional.of(
                        cancellation.await(
                                CompletableFuture.supplyAsync(
                                        () -> cluster.transport().call(node.address(), request),
                                        scheduler)));
            } catch (SqlError e) {
                if (!ClusterClient.wasNotCarriedOut(e) && !ClusterClient.mayHaveBeenCarriedOut(e)) {
                    throw e;
                }
                if (cluster.currentTopology().leaseOf(node.id()) != node.lease()) {
                    return Optional.empty();
                }
                if (waiter != null) {
                    waiter.failIfOver(Duration.ofNanos(scheduler.nanos() - start));
                }
                if (deadline.isEmpty()) {
                    deadline = OptionalLong.of(scheduler.after(PATIENCE));
                } else if (scheduler.hasPassed(deadline.getAsLong())) {
                    throw SqlError.of(
                                    SqlState.CANNOT_CONNECT_NOW,
                                    "coordinator %s is running, and cannot be reached",
                                    node.address())
                            .detail("%s", e.getMessage());
                }
                scheduler.sleep(RETRY_PAUSE);
            }
        }
    }

    /// @param number that of the lease under which some locks were granted, or zero if there are none
    /// @throws SqlError 57P01 if those locks are lost
    void requireLease(long number) {
        if (number != 0 && (lease.number() != number || lease.require() != number)) {
            throw locksLost();
        }
    }

    static SqlError locksLost() {
        return SqlError.of(
                        SqlState.ADMIN_SHUTDOWN,
                        "terminating connection because its locks were lost")
                .detail("The coordinator stood still or was cut off for longer than its lease.")
                .hint("Connect again, and take the locks anew.");
    }

    /// This coordinator's sessions that hold, or wait for, a lock from a lease that has ended.
    Set<Long> sessionsWithLostLocks() {
        List<LockGrant> grants = local.grants();
        long current = lease.number();
        return grants.stream()
                .filter(
                        grant ->
                                grant.coordinator() == cluster.node()
                                        && grant.lease() != 0
                                        && grant.lease() != current)
                .map(LockGrant::session)
                .collect(Collectors.toSet());
    }

    void release(List<LockGrant> grants) {
        grants.forEach(local::release);
        List<LockGrant> everywhere = Lists.filter(grants, grant -> !grant.isLocal());
        if (everywhere.isEmpty()) {
            return;
        }
        everywhere.forEach(granted::remove);
        everywhere.forEach(wanted::remove);
        for (Topology.Node node : cluster.topology().leaseHolders()) {
            try {
                cluster.transport().call(node.address(), new ReleaseLocks(everywhere));
            } catch (SqlError _) {
                // It will ask.
            }
        }
    }

    /// Releases the locks here that other coordinators have given up, or have lost with their leases.
    void reviewForeign() {
        List<LockGrant> foreign =
                Lists.filter(local.grants(), grant -> grant.coordinator() != cluster.node());
        if (foreign.isEmpty()) {
            return;
        }
        Topology topology = cluster.currentTopology();
        Map<Integer, List<LockGrant>> standing = new HashMap<>();
        for (LockGrant grant : foreign) {
            if (topology.leaseOf(grant.coordinator()) == grant.lease()) {
                standing.computeIfAbsent(grant.coordinator(), _ -> new ArrayList<>()).add(grant);
            } else {
                local.release(grant);
            }
        }
        standing.forEach(
                (coordinator, grants) -> {
                    try {
                        cluster.callNode(coordinator, new ReviewLocks(grants))
                                .grants()
                                .forEach(local::release);
                    } catch (SqlError _) {
                        // They stand until its lease ends.
                    }
                });
    }
}
