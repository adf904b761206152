package io.coppice.coordinator.dispatch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.task.RunTasks;
import io.coppice.engine.plan.Fragment;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Schedule;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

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

    /// A plan that runs only once takes no room on the node.
    RunTasks.Finished run(
            Address node,
            Schedule schedule,
            TransactionHandle transaction,
            List<Schedule.Slot> tasks) {
        Sent plan = plans.get(schedule.fragments(), _ -> new Sent());
        if (plan.holders().contains(node)) {
            Schedule bare = schedule.withFragments(List.of());
            RunTasks.Finished finished =
                    transport.call(node, new RunTasks(bare, plan.id(), transaction, tasks, null));
            if (!finished.equals(RunTasks.Finished.UNKNOWN_PLAN)) {
                return finished;
            }
        }
        UUID id = plan.seenBy().add(node) ? null : plan.id();
        RunTasks.Finished finished =
                transport.call(node, new RunTasks(schedule, id, transaction, tasks, null));
        if (id != null) {
            plan.holders().add(node);
        }
        return finished;
    }
}
