package io.coppice.coordinator.dispatch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.coppice.cluster.task.RunTasks;
import io.coppice.engine.plan.Fragment;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Schedule;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// Sends tasks to other processes, and with them only the id of a plan that the node has kept. Any thread may call it.
final class RemotePlans {
    /// @param holders a guess, since a node may forget or restart
    private record Sent(UUID id, Set<Address> seenBy, Set<Address> holders) {
        Sent() {
            this(UUID.randomUUID(), ConcurrentHashMap.newKeySet(2), ConcurrentHashMap.newKeySet(2));
        }
    }

    private final Transport transport;

    /// By identity, for as long as the plan lives.
    private final Cache<List<Fragment>, Sent> plans = Caffeine.newBuilder().weakKeys().build();

    RemotePlans(Transport transport) {
        this.transport = transport;
    }

    /// See [Transport#start].
    CompletableFuture<RunTasks.Finished> start(
            Address node, RunTasks request, @Nullable Executor waiter) {
        Schedule schedule = request.schedule();
        Sent plan = plans.get(schedule.fragments(), _ -> new Sent());
        RunTasks whole = request.with(schedule, plan.id());
        if (plan.holders().contains(node)) {
            Schedule bare = schedule.withFragments(List.of());
            return transport
                    .start(node, request.with(bare, plan.id()), waiter)
                    .thenCompose(finished -> againIfForgotten(finished, node, whole));
        }
        if (plan.seenBy().add(node)) {
            // A plan that runs only once takes no room on the node.
            return transport.start(node, request, waiter);
        }
        plan.holders().add(node);
        return transport.start(node, whole, waiter);
    }

    private CompletableFuture<RunTasks.Finished> againIfForgotten(
            RunTasks.Finished finished, Address node, RunTasks whole) {
        return finished.refusal() == RunTasks.Refusal.UNKNOWN_PLAN
                ? CompletableFuture.supplyAsync(
                        () -> transport.call(node, whole), Thread::startVirtualThread)
                : CompletableFuture.completedFuture(finished);
    }
}
