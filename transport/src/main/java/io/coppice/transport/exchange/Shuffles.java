package io.coppice.transport.exchange;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.exec.QueryContext;
import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.vector.BatchSink;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// The rows that the tasks of a spread recursion pass among themselves, as one host sees them.
///
/// Every task of the fragment takes part in each shuffle, in one order, so its turn names it.
final class Shuffles {
    private record ShuffleRound(int fragment, long number) {}

    private final Schedule schedule;
    private final Transport transport;
    private final QueryContext query;

    /// The inbox of each partition, until all senders have ended.
    private final Map<ShuffleRound, Map<Integer, RetainingInbox>> open = new ConcurrentHashMap<>();

    Shuffles(Schedule schedule, Transport transport, QueryContext query) {
        this.schedule = schedule;
        this.transport = transport;
        this.query = query;
    }

    static boolean occurIn(Fragment fragment) {
        return fragment.root() instanceof PlanNode.Recursion recursion && recursion.spread();
    }

    /// Sends one task's rows, and waits for those of all the others.
    TaskHost.Share take(
            Schedule.Slot task, long turn, PlanNode.Shuffle node, Consumer<BatchSink> rows) {
        Fragment fragment = schedule.fragment(task.fragment());
        List<Schedule.Slot> tasks = schedule.slotsOf(task.fragment());
        Flow flow =
                new Flow(
                        new Fragment(fragment.id(), node.input(), fragment.site(), node.routing()),
                        tasks.size(),
                        tasks,
                        true,
                        false);
        boolean toAll = node.routing() instanceof Routing.Broadcast;
        ShuffleRound key = new ShuffleRound(task.fragment(), turn);
        RetainingInbox inbox = requireNonNull(inboxesOf(key, toAll).get(flow.partitionOf(task)));
        Outbox outbox =
                new Outbox(
                        flow,
                        task,
                        (host, batches, last) -> send(host, batches, last, turn, fragment, toAll));
        rows.accept(outbox);
        outbox.finish();
        inbox.awaitSenders();
        open.remove(key);
        return inbox;
    }

    private boolean send(
            Address host,
            List<Exchange.PartitionBatch> batches,
            boolean last,
            long turn,
            Fragment fragment,
            boolean toAll) {
        Exchange.Shuffle message =
                new Exchange.Shuffle(schedule.id(), fragment.id(), turn, toAll, batches, last);
        return host.equals(transport.address()) ? deliver(message) : transport.call(host, message);
    }

    boolean deliver(Exchange.Shuffle message) {
        return Inbox.deliver(
                inboxesOf(new ShuffleRound(message.fragment(), message.turn()), message.toAll()),
                message.batches(),
                message.last());
    }

    private Map<Integer, RetainingInbox> inboxesOf(ShuffleRound turn, boolean toAll) {
        return open.computeIfAbsent(turn, _ -> openInboxes(turn, toAll));
    }

    private Map<Integer, RetainingInbox> openInboxes(ShuffleRound turn, boolean toAll) {
        List<Schedule.Slot> tasks = schedule.slotsOf(turn.fragment());
        List<Schedule.Slot> here =
                tasks.stream().filter(task -> task.host().equals(transport.address())).toList();
        return toAll
                ? Map.of(0, new RetainingInbox(tasks.size(), here.size(), query))
                : here.stream()
                        .collect(
                                Collectors.toMap(
                                        Schedule.Slot::shardIndex,
                                        _ -> new RetainingInbox(tasks.size(), 1, query)));
    }
}
