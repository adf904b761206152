package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.exec.Cancellation;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Takes table and advisory locks on as many coordinators as their mode needs.
///
/// A coordinator that cannot be reached is passed over, so DDL goes on without it. Its writers are
/// stopped by the table versions that datanodes check.
final class ClusterLocks {
    /// How long a coordinator may be out of reach before its locks are released.
    private static final Duration ABSENCE = Duration.ofSeconds(5);

    /// @param timeoutMillis null not to wait
    record AcquireLock(LockGrant grant, @Nullable Long timeoutMillis)
            implements Request<LockTable.Answer> {}

    record ReleaseLocks(List<LockGrant> grants) implements Request<Done> {}

    /// Answered with those that the coordinator asked no longer wants.
    record ReviewLocks(List<LockGrant> grants) implements Request<ReleaseLocks> {}

    /// Answered with the locks that the sessions of the coordinator asked hold on all coordinators.
    record ListLocks() implements Request<LockList> {}

    record LockList(List<LockGrant> grants) {}

    private final Cluster cluster;
    private final Set<LockGrant> granted = ConcurrentHashMap.newKeySet();
    private final LockTable local;
    private final Set<LockGrant> wanted = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Long> absentSince = new HashMap<>();

    ClusterLocks(Cluster cluster) {
        this.cluster = cluster;
        local = new LockTable(cluster.waits());
        cluster.transport()
                .handle(
                        AcquireLock.class,
                        request ->
                                local.acquire(
                                        request.grant(),
                                        request.timeoutMillis() == null
                                                ? null
                                                : new LockWaits.Waiter(
                                                        request.grant().session(),
                                                        request.timeoutMillis(),
                                                        new Cancellation())));
        cluster.transport()
                .handle(
                        ReleaseLocks.class,
                        request -> {
                            request.grants().forEach(local::release);
                            return Done.DONE;
                        });
        cluster.transport()
                .handle(
                        ReviewLocks.class,
                        request ->
                                new ReleaseLocks(
                                        request.grants().stream()
                                                .filter(grant -> !wanted.contains(grant))
                                                .toList()));
        cluster.transport().handle(ListLocks.class, _ -> new LockList(List.copyOf(granted)));
    }

    /// Takes on the locks that others got while this coordinator was away, or before it restarted.
    void adoptForeign() {
        cluster.askEach(cluster.topology().nodes(Topology.Role.COORDINATOR), new ListLocks())
                .values()
                .forEach(list -> list.grants().forEach(grant -> local.acquire(grant, null)));
    }

    LockTable local() {
        return local;
    }

    /// Coordinators are asked in the order of their ids, so that two requests for one lock cannot
    /// deadlock.
    ///
    /// @param waiter null not to wait
    LockTable.Answer acquire(LockGrant grant, LockWaits.@Nullable Waiter waiter) {
        if (grant.isLocal()) {
            return local.acquire(grant, waiter);
        }
        wanted.add(grant);
        LockTable.Answer worst = LockTable.Answer.REFUSED;
        try {
            LockTable.Answer sofar = LockTable.Answer.GRANTED;
            for (Topology.Node node : cluster.coordinators()) {
                if (sofar != LockTable.Answer.REFUSED) {
                    sofar =
                            Collections.max(
                                    List.of(
                                            sofar,
                                            node.id() == grant.coordinator()
                                                    ? local.acquire(grant, waiter)
                                                    : acquireAt(node, grant, waiter)));
                }
            }
            worst = sofar;
            return worst;
        } finally {
            if (worst == LockTable.Answer.REFUSED) {
                release(List.of(grant));
            } else {
                granted.add(grant);
            }
        }
    }

    private LockTable.Answer acquireAt(
            Topology.Node node, LockGrant grant, LockWaits.@Nullable Waiter waiter) {
        AcquireLock request =
                new AcquireLock(grant, waiter == null ? null : waiter.timeoutMillis());
        try {
            return (waiter == null ? new Cancellation() : waiter.cancellation())
                    .await(
                            CompletableFuture.supplyAsync(
                                    () -> cluster.transport().call(node.address(), request),
                                    Thread::startVirtualThread));
        } catch (SqlError e) {
            if (ClusterClient.wasNotCarriedOut(e) || ClusterClient.mayHaveBeenCarriedOut(e)) {
                return LockTable.Answer.GRANTED;
            }
            throw e;
        }
    }

    void release(List<LockGrant> grants) {
        grants.forEach(local::release);
        List<LockGrant> everywhere = Lists.filter(grants, grant -> !grant.isLocal());
        everywhere.forEach(granted::remove);
        everywhere.forEach(wanted::remove);
        for (Topology.Node node :
                everywhere.isEmpty()
                        ? List.<Topology.Node>of()
                        : cluster.topology().nodes(Topology.Role.COORDINATOR)) {
            try {
                cluster.transport().call(node.address(), new ReleaseLocks(everywhere));
            } catch (SqlError _) {
                // It will ask.
            }
        }
    }

    /// Releases the locks here that other coordinators have given up, or have died with.
    void reviewForeign() {
        Map<Integer, List<LockGrant>> foreign =
                local.grants().stream()
                        .filter(grant -> grant.coordinator() != cluster.client().node())
                        .collect(Collectors.groupingBy(LockGrant::coordinator));
        absentSince.keySet().retainAll(foreign.keySet());
        foreign.forEach(
                (coordinator, grants) -> {
                    try {
                        cluster.client()
                                .callNode(coordinator, new ReviewLocks(grants))
                                .grants()
                                .forEach(local::release);
                        absentSince.remove(coordinator);
                    } catch (SqlError _) {
                        if (System.nanoTime()
                                        - absentSince.computeIfAbsent(
                                                coordinator, _ -> System.nanoTime())
                                > ABSENCE.toNanos()) {
                            grants.forEach(local::release);
                        }
                    }
                });
    }
}
